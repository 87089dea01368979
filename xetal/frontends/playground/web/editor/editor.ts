// The editor. All that it knows about the language, it asks Python.

import {
  defaultKeymap,
  history,
  historyKeymap,
  isolateHistory,
  undo,
  undoDepth,
} from "@codemirror/commands";
import { Compartment, EditorState, type Extension, Transaction } from "@codemirror/state";
import { closeHoverTooltips, EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import type { Program } from "../programs";
import type { Python } from "../python";
import { assistance, checkAgain } from "./assistance";
import { converting } from "./converting";
import { noteLines, placeOfLine, tracingLines } from "./lines";
import { coloring, decorating, setDrawing } from "./spelling";

/** How a change is undone: by itself, together with those just before it, or not at all. */
const UNDOING = {
  apart: isolateHistory.of("full"),
  joined: [],
  never: Transaction.addToHistory.of(false),
};

export class Editor {
  onEdit = () => {};
  private readonly view: EditorView;
  private readonly spelling = new Compartment();
  private readonly states = new Map<string, EditorState>(); // each entry keeps its undo history
  private key = "";
  private isDecorated = true;
  private isDrawing = false;

  constructor(
    parent: HTMLElement,
    private readonly python: Python,
  ) {
    this.view = new EditorView({ parent, extensions: this.extensions("") });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  get canUndo(): boolean {
    return undoDepth(this.view.state) > 0;
  }

  open({ key, name, text, drawing }: Program, doc: string): void {
    this.states.set(this.key, this.view.state);
    this.key = key;
    const known = this.states.get(key);
    const isCurrent = known?.doc.toString() === doc;
    this.view.setState(
      isCurrent ? known : EditorState.create({ doc, extensions: this.extensions(name) }),
    );
    this.view.dispatch({ scrollIntoView: true });
    this.decorate(this.isDecorated);
    if (drawing && text === doc) this.view.dispatch({ effects: setDrawing.of(drawing) });
    else this.redraw();
  }

  /** Change the text as one edit, which leaves alone what is the same at both ends. */
  replace(text: string, undoing: keyof typeof UNDOING): void {
    const old = this.text;
    const shorter = Math.min(old.length, text.length);
    let [from, tail] = [0, 0];
    while (from < shorter && old[from] === text[from]) from++;
    while (from + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    const changes = { from, to: old.length - tail, insert: text.slice(from, text.length - tail) };
    this.view.dispatch({ changes, annotations: UNDOING[undoing] });
  }

  insert(text: string): void {
    this.view.dispatch(this.view.state.replaceSelection(text), { scrollIntoView: true });
    this.view.focus();
  }

  decorate(isOn: boolean): void {
    this.isDecorated = isOn;
    this.view.dispatch({ effects: this.spelling.reconfigure(isOn ? decorating : []) });
  }

  /** Select what was this line when `noteLines` was last called. */
  goToLine(line: number): void {
    const selection = placeOfLine(this.view.state, line);
    this.view.dispatch({
      selection,
      effects: EditorView.scrollIntoView(selection, { y: "center" }),
    });
    this.view.focus();
  }

  wordAtCursor(): string {
    const word = this.view.state.wordAt(this.view.state.selection.main.head);
    return word && this.view.hasFocus ? this.view.state.sliceDoc(word.from, word.to) : "";
  }

  noteLines = () => this.view.dispatch({ effects: noteLines.of(null) });
  checkAgain = () => this.view.dispatch({ effects: checkAgain.of(null) });
  closeTooltips = () => this.view.dispatch({ effects: closeHoverTooltips });
  undo = () => undo(this.view);
  inAscii = (text: string) => this.python.call("inAscii", text);

  /** One request at a time, so that fast typing builds no queue. */
  private async redraw(): Promise<void> {
    if (this.isDrawing) return;
    this.isDrawing = true;
    const text = this.text;
    const drawing = await this.python.call("draw", text).finally(() => {
      this.isDrawing = false;
    });
    if (text !== this.text) return this.redraw();
    this.view.dispatch({ effects: setDrawing.of(drawing) });
  }

  private extensions(name: string): Extension {
    return [
      lineNumbers(),
      history(),
      placeholder("Type a program, such as:  '+ r_/ r_ange 10"),
      assistance(this.python, name),
      keymap.of([
        { key: "Mod-Enter", run: () => true }, // the page runs the program
        ...defaultKeymap,
        ...historyKeymap,
      ]),
      coloring,
      this.spelling.of([]),
      converting(this.python),
      tracingLines,
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Program text" }),
      EditorView.updateListener.of(({ docChanged }) => {
        if (!docChanged) return;
        this.onEdit();
        this.redraw();
      }),
    ];
  }
}
