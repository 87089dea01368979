// The help pane, and the note that greets a new visitor.

import { byId } from "../dom";
import type { Manifest } from "../protocol";
import { store, stored } from "../storage";
import { Lessons } from "./lessons";
import type { Actions } from "./parts";
import { Reference } from "./reference";

const TABS = ["start", "lessons", "reference"] as const;
type Tab = (typeof TABS)[number];

const pane = byId("help");
const isCovering = matchMedia("(width < 760px)"); // as in the style sheet

/** What help asks of the page. `opener` gives what opens an example, if it is in the menu. */
type Page = Pick<Actions, "run"> & { opener(name: string): (() => void) | undefined };

export class Help {
  private readonly reference: Reference;
  private readonly lessons: Lessons;

  constructor(
    site: Manifest,
    private readonly page: Page,
  ) {
    const actions: Actions = {
      run: (label, program) => {
        this.giveWay();
        page.run(label, program);
      },
      follower: (address) => this.follower(address),
    };
    this.reference = new Reference(site.reference, actions);
    this.lessons = new Lessons(site.lessons, actions);
    this.lessons.resume();
    for (const tab of TABS) byId(`${tab}-tab`).onclick = () => this.show(tab);
    byId("toggle-help").onclick = () => this.toggle(Boolean(pane.hidden));
    for (const id of ["run", "explain"]) byId(id).addEventListener("click", () => this.giveWay());

    byId("welcome").hidden = stored("welcomed") !== null;
    byId("begin").onclick = () => this.show("lessons");
    byId("dismiss").onclick = dismissWelcome;
  }

  search(words: string): void {
    this.show("reference");
    this.reference.search(words);
  }

  private show(chosen: Tab): void {
    this.toggle(true);
    for (const tab of TABS) {
      byId(tab).hidden = tab !== chosen;
      byId(`${tab}-tab`).ariaPressed = String(tab === chosen);
    }
  }

  private toggle(isOpen: boolean): void {
    pane.hidden = !isOpen;
    byId("toggle-help").ariaExpanded = String(isOpen);
    if (isOpen) dismissWelcome();
  }

  /** On a narrow screen, help lies over the editor and the output. */
  private giveWay(): void {
    if (isCovering.matches) this.toggle(false);
  }

  /** What a link of the manual does here, if the page has what it leads to. */
  private follower(address: string): (() => void) | undefined {
    const [path = "", anchor = ""] = address.split("#");
    if (path === "builtins.md" || path === "libraries.md") return () => this.search(anchor);
    const lesson = this.lessons.opener(path, anchor);
    const example = this.page.opener(path.replace("../examples/", ""));
    if (!lesson && !example) return undefined;
    return () => {
      if (lesson) this.show("lessons");
      else this.giveWay();
      (lesson ?? example)?.();
    };
  }
}

function dismissWelcome(): void {
  byId("welcome").hidden = true;
  store("welcomed", "yes");
}
