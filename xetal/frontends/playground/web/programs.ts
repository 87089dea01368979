// The entries of the menu, and how the browser keeps them. Every later release must read these:
//
//   text:KEY    the visitor's text of an entry, if it differs from the entry's own
//   entry:KEY   as JSON, an entry that the site did not come with
//
// KEY is an example's name, `own`, a link's fragment, or another word and a colon.

import { fromLink, isLink } from "./link";
import type { Drawing, Manifest } from "./protocol";
import { keysAfter, store, stored } from "./storage";

export type Program = {
  key: string;
  label: string;
  name: string; // of the file that it runs as
  text: string; // which Reset brings back
  drawing?: Drawing;
  addedAt?: number; // only an added entry has this
  isRaw?: boolean; // its text may still be decorated, or a listing
};

export const OWN: Program = { key: "own", label: "Your program", name: "program.xtl", text: "" };

export function added(key: string, label: string, name: string, text: string): Program {
  return { key, label, name, text, addedAt: Date.now() };
}

/** An entry for someone's file, whose line ends become those that the editor uses. */
export function received(key: string, label: string, name: string, text: string): Program {
  return { ...added(key, label, name, text.replace(/\r\n?/g, "\n")), isRaw: true };
}

export async function shared(link: string): Promise<Program> {
  const text = await fromLink(link);
  const firstLine = [...(text.trim().match(/.{0,60}/)?.[0] ?? "")];
  const start = firstLine.slice(0, 28).join("") + (firstLine.length > 28 ? "…" : "");
  return received(link, `Shared: ${start}`, "shared.xtl", text);
}

export const textOf = (program: Program) => stored(`text:${program.key}`) ?? program.text;

/** Gives whether the entry will outlast the page. */
export function keepEntry(program: Program): boolean {
  return store(`entry:${program.key}`, JSON.stringify(program));
}

export function forget(program: Program): void {
  store(`entry:${program.key}`, null);
  store(`text:${program.key}`, null);
}

export class Programs {
  private readonly given: Program[];

  constructor(examples: Manifest["examples"]) {
    const entries = examples.map((each) => ({ ...each, key: each.name, label: each.name }));
    this.given = [...entries, OWN];
  }

  /** They are read anew each time, since another tab may have added some. */
  all(): Program[] {
    const kept = keysAfter("entry:").map(
      (key): Program => JSON.parse(stored(`entry:${key}`) ?? ""),
    );
    return [...this.given, ...kept.sort((a, b) => (a.addedAt ?? 0) - (b.addedAt ?? 0))];
  }

  find(key: string | null): Program | undefined {
    return this.all().find((program) => program.key === key);
  }

  /** Give an entry to each kept text that has none, as of an example that is gone. */
  async adoptStrays(): Promise<void> {
    for (const key of keysAfter("text:").filter((key) => !this.find(key))) {
      const plain = added(key, key, "program.xtl", "");
      keepEntry(isLink(key) ? await shared(key).catch(() => plain) : plain);
    }
  }
}
