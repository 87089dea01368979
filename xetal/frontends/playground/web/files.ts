// The visitor's own files, which programs find by name. They stay in the browser.

import { createStore, del, entries, set } from "idb-keyval";
import { button, byId, element, say } from "./dom";
import type { OwnFiles } from "./protocol";
import { store, whenStoredElsewhere } from "./storage";

const MAX_BYTES = 64 * 2 ** 20; // each of the two Pythons holds them all, more than once

const database = createStore("xetal", "files");
const kept = async (): Promise<OwnFiles> => entries<string, Uint8Array>(database);
let files = kept().catch((): OwnFiles => []);

/** The same array until they change. */
export const ownFiles = () => files;

export class FileBar {
  constructor(
    private readonly onChoose: (name: string, content: Uint8Array) => void,
    private readonly onChange: () => void,
  ) {
    const chooser = byId<HTMLInputElement>("chooser");
    byId("add").onclick = () => chooser.click();
    chooser.onchange = () => {
      this.add([...(chooser.files ?? [])]);
      chooser.value = ""; // so that choosing the same file again counts as a change
    };
    // These come before the editor's own, which would paste the file into the program.
    for (const kind of ["dragover", "dragleave", "drop"] as const) {
      window.addEventListener(kind, (event) => this.drag(event), { capture: true });
    }
    whenStoredElsewhere("files", () => this.update(kept));
    this.update(async (all) => all);
  }

  private drag(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    document.body.classList.toggle("dropping", event.type === "dragover");
    if (event.type === "drop") this.add([...event.dataTransfer.files]);
  }

  private add(chosen: File[]): void {
    for (const file of chosen) this.update((all) => withFile(all, file));
  }

  private remove(name: string): void {
    this.update(async (all) => {
      say(`Removed ${name}.`);
      await keep(() => del(name, database));
      return all.filter(([other]) => other !== name);
    });
  }

  /** Changes take turns, and a run waits for those before it. */
  private async update(change: (all: OwnFiles) => Promise<OwnFiles>): Promise<void> {
    files = files.then((all) => change(all).catch(() => all));
    const chips = (await files).map(([name, content]) => {
      const choose = button(name, () => this.onChoose(name, content));
      choose.title = name.endsWith(".xtl") ? "Open a copy" : "Write its name at the cursor";
      const remove = button("×", () => this.remove(name), `Remove ${name}`);
      return element("li", "", choose, remove);
    });
    byId("files").replaceChildren(...chips);
    this.onChange();
  }
}

async function withFile(all: OwnFiles, file: File): Promise<OwnFiles> {
  const others = all.filter(([name]) => name !== file.name);
  if (others.reduce((sum, [, content]) => sum + content.length, file.size) > MAX_BYTES) {
    say(`${file.name} was not added: the page holds at most 64 MiB of your files.`);
    return all;
  }
  const buffer = await file.arrayBuffer().catch(() => null);
  if (!buffer) {
    say(`${file.name} was not added: it cannot be read. Is it a folder?`);
    return all;
  }
  const content = new Uint8Array(buffer);
  const isKept = await keep(() => set(file.name, content, database));
  const warning = isKept ? "" : " This browser will not keep it after you leave.";
  say(`Added ${file.name}. ${adviceOn(file.name)}${warning}`);
  return [...others, [file.name, content]];
}

function adviceOn(name: string): string {
  if (name.endsWith(".xtl")) return "Click its name to open it, or import it as a library.";
  if (!/\.[ct]sv$/i.test(name)) return "Programs find it by that name.";
  return `Read it with:  "d:" u_se< "Data"; d:r_eadTable ${JSON.stringify(name)}`;
}

/** Gives whether the browser stored the change. */
async function keep(change: () => Promise<void>): Promise<boolean> {
  try {
    await change();
    store("files", String(Date.now())); // which tells the other tabs
    return true;
  } catch {
    return false;
  }
}
