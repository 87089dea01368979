// The dividers between the panes, which a pointer or the arrow keys move.

import { store, stored } from "./storage";

const LEAST = 0.1; // of the room that two neighbours share
const STEPS: Record<string, number> = {
  ArrowLeft: -0.05,
  ArrowUp: -0.05,
  ArrowRight: 0.05,
  ArrowDown: 0.05,
};

export function makeResizable(divider: HTMLElement): void {
  const before = divider.previousElementSibling as HTMLElement;
  const after = divider.nextElementSibling as HTMLElement;
  const weightOf = (pane: HTMLElement) => Number(getComputedStyle(pane).flexGrow);
  const share = () => weightOf(before) / (weightOf(before) + weightOf(after));

  function resize(wanted: number): void {
    const part = Math.min(Math.max(wanted, LEAST), 1 - LEAST);
    const both = weightOf(before) + weightOf(after);
    before.style.flexGrow = String(both * part);
    after.style.flexGrow = String(both * (1 - part));
    divider.ariaValueNow = (100 * part).toFixed();
    for (const pane of [before, after]) store(`size:${pane.id}`, pane.style.flexGrow);
  }

  for (const pane of [before, after]) pane.style.flexGrow = stored(`size:${pane.id}`) ?? "";
  divider.ariaValueNow = (100 * share()).toFixed();
  divider.onpointerdown = (event) => {
    event.preventDefault(); // or the drag would select text
    divider.setPointerCapture(event.pointerId);
  };
  divider.onpointermove = ({ pointerId, x, y }) => {
    if (!divider.hasPointerCapture(pointerId)) return;
    const [first, last] = [before.getBoundingClientRect(), after.getBoundingClientRect()];
    if (first.top === last.top) resize((x - first.left) / (last.right - first.left));
    else resize((y - first.top) / (last.bottom - first.top));
  };
  divider.onkeydown = ({ key }) => {
    const step = STEPS[key];
    if (step) resize(share() + step);
  };
}
