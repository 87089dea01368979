// The page: its menu of programs, its buttons, and what the visitor's browser keeps.

import { Editor } from "./editor";
import { fromLink, isLink, toLink } from "./link";
import type { Drawing } from "./protocol";
import { download, Python } from "./python";
import { Runs } from "./runs";
import { store, stored } from "./storage";

/** An entry of the menu. The visitor's changes to it are stored under its `key`. */
type Program = { key: string; name: string; text: string; drawing?: Drawing };
type Manifest = { examples: (Drawing & { name: string })[]; sizes: Record<string, number> };

const byId = <Kind extends HTMLElement>(id: string) => document.getElementById(id) as Kind;
const menu = byId<HTMLSelectElement>("menu");
const decorated = byId<HTMLInputElement>("decorated");
const progress = byId<HTMLProgressElement>("progress");
const stopButton = byId<HTMLButtonElement>("stop");

function say(message: string): void {
  byId("status").textContent = message;
}

const manifest: Manifest = await (await fetch("playground.json")).json();
const files = download(manifest.sizes, (part) => {
  // Once all has come, the bar only shows that Python is starting.
  if (part < 1) progress.value = part;
  else progress.removeAttribute("value");
});
const runs = new Runs(files, byId("output"), showRun);
const started = runs.ready().finally(() => progress.remove());
// The editor has a Python of its own, so that it goes on working while a program runs. That one
// starts second, so that the first output comes sooner.
const editor = new Editor(byId("editor"), new Python(started.then(() => files)), keepText);

const own: Program = { key: "own", name: "program.xtl", text: "" };
const programs = new Map<string, Program>();
let current = own;

function list(label: string, program: Program): void {
  if (!programs.has(program.key)) menu.add(new Option(label, program.key));
  programs.set(program.key, program);
}

function open(program: Program): void {
  runs.clear();
  current = program;
  menu.value = program.key;
  editor.open(program.name, stored(`text:${program.key}`) ?? program.text, program.drawing);
  showState();
  say(isLink(program.key) ? "Someone shared this. Read it, then press Run." : "Press Run.");
}

function keepText(): void {
  if (!store(`text:${current.key}`, editor.text === current.text ? null : editor.text)) {
    say("This browser will not keep your text after you leave. Share makes a link that does.");
  }
  showState();
}

/** The address holds a link only while a shared program is open, so a reload comes back here. */
function showState(): void {
  byId("reset").hidden = current === own || editor.text === current.text;
  const fragment = isLink(current.key) ? current.key : "";
  if (location.hash !== fragment) history.replaceState(null, "", fragment || location.pathname);
}

async function openLink(key: string): Promise<void> {
  if (!isLink(key)) return;
  try {
    const program = { key, name: "shared.xtl", text: await fromLink(key) };
    if (program.text === editor.text) return; // such as on a reload just after Share
    list("Shared program", program);
    open(program);
  } catch (failure) {
    say((failure as Error).message);
  }
}

async function share(): Promise<void> {
  try {
    history.replaceState(null, "", await toLink(editor.text));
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

function run(explaining: boolean): void {
  runs.start(editor.text, current.name, explaining);
}

function showRun(message: string, isBusy: boolean): void {
  if (!isBusy && document.activeElement === stopButton) byId("run").focus();
  stopButton.disabled = !isBusy;
  say(message);
}

byId("run").onclick = () => run(false);
byId("explain").onclick = () => run(true);
byId("share").onclick = share;
byId("reset").onclick = () => editor.replace(current.text);
stopButton.onclick = () => runs.stop();
menu.onchange = () => {
  open(programs.get(menu.value) ?? own);
  if (!isLink(current.key)) store("open", current.key);
};
decorated.onchange = () => {
  editor.decorate(decorated.checked);
  store("spelling", decorated.checked ? null : "ascii");
};
window.onhashchange = () => openLink(location.hash);
window.onkeydown = (event) => {
  if (!event.ctrlKey && !event.metaKey) return;
  if (event.key === "Enter") run(event.shiftKey);
  if (event.key === ".") runs.stop();
};

for (const { name, ...drawing } of manifest.examples) {
  list(name, { key: name, name, text: drawing.text, drawing });
}
list("Your program", own);
decorated.checked = stored("spelling") !== "ascii";
editor.decorate(decorated.checked);

const link = location.hash;
const [first = own] = programs.values();
open(programs.get(stored("open") ?? "") ?? first);
// Only the untouched first example runs unasked: any other text might never end.
if (isLink(link)) openLink(link);
else if (current === first && editor.text === first.text) run(false);
