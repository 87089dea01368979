// The editor. All that it knows about the language, it asks Python.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { linter, lintKeymap } from "@codemirror/lint";
import { Compartment, EditorState, type Extension, type Transaction } from "@codemirror/state";
import {
  activateHover,
  EditorView,
  hoverTooltip,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import { element } from "./output";
import type { Drawing } from "./protocol";
import type { Python } from "./python";
import { coloring, decorating, setDrawing } from "./spelling";

export class Editor {
  private readonly view: EditorView;
  private readonly spelling = new Compartment();
  private name = "";
  private isDrawing = false;

  constructor(
    parent: HTMLElement,
    private readonly python: Python,
    private readonly onEdit: () => void,
  ) {
    this.view = new EditorView({ parent, extensions: [coloring, this.spelling.of([])] });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Show another program, with a history of its own. */
  open(name: string, doc: string, drawing?: Drawing): void {
    this.name = name;
    this.view.setState(EditorState.create({ doc, extensions: this.extensions() }));
    this.view.dispatch({ scrollIntoView: true });
    if (drawing?.text === doc) this.view.dispatch({ effects: setDrawing.of(drawing) });
    else this.redraw();
  }

  /** Change the text as one edit, which leaves alone what is the same at both ends. */
  replace(text: string, userEvent?: string): void {
    const old = this.text;
    const shorter = Math.min(old.length, text.length);
    let [from, tail] = [0, 0];
    while (from < shorter && old[from] === text[from]) from++;
    while (from + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    const insert = text.slice(from, text.length - tail);
    this.view.dispatch({ changes: { from, to: old.length - tail, insert }, userEvent });
  }

  decorate(isOn: boolean): void {
    this.view.dispatch({ effects: this.spelling.reconfigure(isOn ? decorating : []) });
  }

  /** One request at a time, so that fast typing builds no queue. */
  private async redraw(): Promise<void> {
    if (this.isDrawing) return;
    this.isDrawing = true;
    const text = this.text;
    const drawing = await this.python.call("draw", text).finally(() => {
      this.isDrawing = false;
    });
    if (text !== this.text) return this.redraw();
    // Pasted glyphs become ASCII. This kind of event is undone together with the one before it.
    if (drawing.text !== text) this.replace(drawing.text, "input.type.compose");
    this.view.dispatch({ effects: setDrawing.of(drawing) });
  }

  private async describe(at: number, side: number) {
    const found = await this.python.call("hover", this.text, this.name, side < 0 ? at - 1 : at);
    if (!found) return null;
    const dom = element("div", "hover");
    dom.append(element("pre", "", found.title), element("pre", "help", found.help));
    return { pos: found.from, end: found.to, create: () => ({ dom }) };
  }

  private extensions(): Extension {
    const hover = hoverTooltip((_, at, side) => this.describe(at, side), { hideOnChange: true });
    const describeCursor = (view: EditorView) => {
      const until = ({ docChanged, selection }: Transaction) => docChanged || Boolean(selection);
      activateHover(view, view.state.selection.main.head, 1, { tooltip: hover, until });
      return true;
    };
    return [
      lineNumbers(),
      history(),
      placeholder("Type a program, such as:  '+ r_/ r_ange 10"),
      keymap.of([
        { key: "Mod-Enter", run: () => true }, // the page runs the program
        { key: "Mod-i", run: describeCursor },
        ...defaultKeymap,
        ...historyKeymap,
        ...lintKeymap,
      ]),
      coloring,
      this.spelling.of(this.spelling.get(this.view.state) ?? []),
      linter(() => this.python.call("findings", this.text, this.name), { delay: 400 }),
      hover,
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
