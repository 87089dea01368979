// The page: it makes the parts, and joins them to each other and to the buttons.

import { Desk } from "./desk";
import { byId, say } from "./dom";
import { manifest, persist, retry } from "./downloads";
import { Editor } from "./editor/editor";
import { FileBar } from "./files";
import { Help } from "./help/help";
import { isLink } from "./link";
import { OutputPane } from "./output";
import { makeResizable } from "./panes";
import { added, OWN, Programs, received } from "./programs";
import { Python } from "./python";
import { Runs } from "./runs";
import { store, stored } from "./storage";

const decorated = byId<HTMLInputElement>("decorated");
const stopButton = byId<HTMLButtonElement>("stop");

byId("slow").remove();
for (const divider of document.querySelectorAll<HTMLElement>(".divider")) makeResizable(divider);

byId("run").onclick = retry; // until there is something to run
const site = await persist(manifest);
const runs = new Runs(new OutputPane((line) => editor.goToLine(line)), showRun);
const started = runs.ready().then(() => {
  if (byId("status").textContent === "Loading Python…") say("Press Run.");
});
// The editor has a Python of its own, so that it goes on working while a program runs. That one
// starts second, so that the first output comes sooner.
const editor = new Editor(byId("editor"), new Python(started));
const programs = new Programs(site.examples);
const desk = new Desk(programs, editor, () => runs.clear());

const help = new Help(site, {
  run(label, text) {
    desk.open(added(`help:${label}`, label, "example.xtl", text));
    run(false);
  },
  opener(name) {
    const program = programs.find(name);
    return program && (() => desk.open(program));
  },
});

new FileBar(
  (name, content) => {
    if (!name.endsWith(".xtl")) return editor.insert(JSON.stringify(name));
    desk.open(
      received(`file:${name}`, `${name} (your file)`, name, new TextDecoder().decode(content)),
    );
  },
  () => editor.checkAgain(),
);

function run(explaining: boolean): void {
  retry();
  if (runs.isRunning(editor.text, explaining)) return;
  editor.noteLines();
  runs.start(editor.text, desk.current.name, explaining);
}

function showRun(message: string, isBusy: boolean): void {
  if (!isBusy && document.activeElement === stopButton) byId("run").focus();
  stopButton.disabled = !isBusy;
  say(message);
}

// The second click of a double click is ignored.
byId("run").onclick = ({ detail }) => detail > 1 || run(false);
byId("explain").onclick = ({ detail }) => detail > 1 || run(true);
stopButton.onclick = () => runs.stop();
byId("share").onclick = () => desk.share();
byId("undo").onclick = () => editor.undo();
byId("remove").onclick = () => desk.remove();
byId("reset").onclick = () => {
  desk.reset();
  byId("undo").focus();
};
decorated.onchange = () => {
  editor.decorate(decorated.checked);
  store("spelling", decorated.checked ? null : "ascii");
};
window.onkeydown = (event) => {
  const key = `${event.ctrlKey || event.metaKey ? "Mod-" : ""}${event.key}`;
  const isInText = (event.target as Element).matches("input[type=search], [contenteditable]");
  if (key === "Mod-Enter") run(event.shiftKey);
  else if (key === "Mod-.") runs.stop();
  else if (key === "Mod-z" && !isInText) editor.undo();
  else if (key === "F1") help.search(editor.wordAtCursor());
  else if (key === "Escape") return editor.closeTooltips();
  else return;
  event.preventDefault();
};

decorated.checked = stored("spelling") !== "ascii";
editor.decorate(decorated.checked);

const [first = OWN] = programs.all();
const hasLink = isLink(location.hash);
await programs.adoptStrays();
await desk.openAddress(programs.find(stored("open")) ?? first);
// Only the untouched first example runs unasked: any other text might never end.
if (!hasLink && desk.current === first && editor.text === first.text) run(false);
