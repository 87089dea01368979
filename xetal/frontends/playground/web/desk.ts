// The program that is open: its place in the menu and the address, and its text in storage.

import { byId, say } from "./dom";
import type { Editor } from "./editor/editor";
import { isLink, tidied, toLink } from "./link";
import {
  added,
  forget,
  keepEntry,
  OWN,
  type Program,
  type Programs,
  shared,
  textOf,
} from "./programs";
import { store, stored } from "./storage";

const menu = byId<HTMLSelectElement>("menu");

export class Desk {
  current = OWN;
  private seen: string | null = null; // the stored text, as this tab last read or wrote it

  /** `onSwitch` is called when the text stops being the one that the output came from. */
  constructor(
    private readonly programs: Programs,
    private readonly editor: Editor,
    private readonly onSwitch: () => void,
  ) {
    editor.onEdit = () => this.keepText();
    menu.onchange = () => this.open(programs.find(menu.value) ?? OWN);
    for (const kind of ["storage", "focus", "pageshow"]) {
      window.addEventListener(kind, () => this.followOtherTabs());
    }
    window.onpopstate = () => this.openAddress();
  }

  open(program: Program): void {
    this.onSwitch();
    [this.current, this.seen] = [program, stored(`text:${program.key}`)];
    if (!isLink(program.key)) store("open", program.key);
    this.editor.open(program, textOf(program));
    this.setAddress();
    this.listPrograms();
    this.enableButtons();
    say(isLink(program.key) ? "Someone shared this. Read it, then press Run." : "Press Run.");
    if (program.isRaw) this.convert(program);
  }

  /** Open what this tab had before a reload, or else a link, or else `usual`. */
  async openAddress(usual?: Program): Promise<void> {
    const [before, link]: [Program | null, string] = [history.state, tidied(location.hash)];
    if (before) return this.open(this.programs.find(before.key) ?? before);
    try {
      if (isLink(link)) {
        const program = this.programs.find(link) ?? (await shared(link));
        keepEntry(program);
        this.open(program);
      } else if (usual) this.open(usual);
    } catch (failure) {
      if (usual) this.open(usual);
      say((failure as Error).message);
    }
  }

  async share(): Promise<void> {
    try {
      this.setAddress(await toLink(this.editor.text));
    } catch (failure) {
      return say((failure as Error).message);
    }
    try {
      await navigator.clipboard.writeText(location.href);
      say("The link is copied.");
    } catch {
      say("The link is in the address bar.");
    }
  }

  reset(): void {
    this.onSwitch();
    this.editor.replace(this.current.text, "apart");
    say("The text is as it came. Undo brings yours back.");
  }

  remove(): void {
    if (!confirm(`Remove “${this.current.label}” and your changes to it from the menu?`)) return;
    forget(this.current);
    this.open(OWN);
  }

  private keepText(): void {
    const { current, seen } = this;
    const text = this.editor.text === current.text ? null : this.editor.text;
    this.enableButtons();
    if (text === seen) return;
    // A tab that was asleep may not have heard of another's work, which then becomes an entry.
    const other = stored(`text:${current.key}`);
    if (other !== null && other !== seen && other !== text) {
      const label = `${current.label}, from another tab`;
      keepEntry(added(`copy:${Date.now()}`, label, current.name, other));
      say(`Another tab had changed this too. Its text is in the menu, as “${label}”.`);
      this.listPrograms();
    }
    if (current.addedAt && !this.programs.find(current.key)) keepEntry(current);
    if (!store(`text:${current.key}`, text)) {
      say("This browser will not keep your text after you leave. Share makes a link that does.");
    }
    this.seen = text;
    if (location.hash && location.hash !== current.key) this.setAddress(); // Share's is out of date
  }

  private followOtherTabs(): void {
    this.listPrograms();
    const text = stored(`text:${this.current.key}`);
    if (text === this.seen) return;
    this.seen = text;
    this.editor.replace(textOf(this.current), "joined");
  }

  /** Turn a decorated text into ASCII, in the editor too unless the visitor has changed it. */
  private async convert(program: Program): Promise<void> {
    const [raw, text] = [program.text, await this.editor.inAscii(program.text)];
    Object.assign(program, { text, isRaw: false });
    if (this.programs.find(program.key)) keepEntry(program);
    if (this.current !== program) return;
    if (this.editor.text === raw) this.editor.replace(text, "never");
    this.enableButtons();
  }

  /** The tab's history holds the entry, so that a reload comes back to it. */
  private setAddress(link = isLink(this.current.key) ? this.current.key : ""): void {
    const entry = { ...this.current, drawing: undefined };
    history.replaceState(entry, "", link || location.pathname + location.search);
  }

  /** An example from the help is listed while it is open, and for good once it is changed. */
  private listPrograms(): void {
    const all = this.programs.all();
    if (!all.some(({ key }) => key === this.current.key)) all.push(this.current);
    const options = all.map(({ key, label }, at) => {
      const twins = all.slice(0, at).filter((other) => other.label === label).length;
      return new Option(twins ? `${label} (${twins + 1})` : label, key);
    });
    const keysOf = (list: Iterable<HTMLOptionElement>) => [...list].map((it) => it.value).join();
    if (keysOf(options) !== keysOf(menu.options)) menu.replaceChildren(...options);
    menu.value = this.current.key;
  }

  private enableButtons(): void {
    const isChanged = this.current !== OWN && this.editor.text !== this.current.text;
    byId<HTMLButtonElement>("reset").disabled = !isChanged;
    byId<HTMLButtonElement>("undo").disabled = !this.editor.canUndo;
    byId("remove").hidden = !this.current.addedAt;
  }
}
