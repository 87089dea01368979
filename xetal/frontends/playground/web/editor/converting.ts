// Turns glyphs into ASCII as they are typed or pasted, and leaves the rest of the text alone.

import type { ChangeDesc, Extension, Text } from "@codemirror/state";
import { type EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import type { Python } from "../python";

const MAY_CHANGE = /[^\p{ASCII}]|\.xtl/u; // a glyph, or the title of a listing
// An event of this kind is undone together with the one before it.
const CONVERSION = "input.type.compose.ascii";

class Converter {
  /** For each question that Python has yet to answer, what has changed since it was asked. */
  private readonly asked = new Set<{ since: ChangeDesc }>();

  constructor(
    private readonly view: EditorView,
    private readonly python: Python,
  ) {}

  update({ changes, state, transactions }: ViewUpdate): void {
    for (const question of this.asked) question.since = question.since.composeDesc(changes);
    if (!transactions.some((it) => it.isUserEvent("input") && !it.isUserEvent(CONVERSION))) return;
    changes.iterChanges((_from, _to, from, to, inserted) => {
      if (MAY_CHANGE.test(inserted.toString())) this.convert(state.doc, from, to);
    });
  }

  destroy(): void {
    this.asked.clear();
  }

  /** What is code and what is a string is judged by the text as it was then. */
  private async convert(doc: Text, start: number, end: number): Promise<void> {
    const question: { since: ChangeDesc } = { since: this.view.state.changes() };
    this.asked.add(question);
    const edits = await this.python.call("conversions", doc.toString(), start, end);
    if (!this.asked.delete(question)) return;
    const changes = edits.flatMap(({ from, to, insert }) => {
      const now = { from: question.since.mapPos(from, 1), to: question.since.mapPos(to, -1) };
      const isIntact = this.view.state.sliceDoc(now.from, now.to) === doc.sliceString(from, to);
      return isIntact ? [{ ...now, insert }] : [];
    });
    if (changes.length) this.view.dispatch({ changes, userEvent: CONVERSION });
  }
}

export const converting = (python: Python): Extension =>
  ViewPlugin.define((view) => new Converter(view, python));
