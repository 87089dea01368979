// Leads from a result back to its line, however the text has been edited since the run.

import {
  type ChangeDesc,
  EditorSelection,
  type EditorState,
  type SelectionRange,
  StateEffect,
  StateField,
  type Text,
} from "@codemirror/state";

export const noteLines = StateEffect.define<null>();

type Noted = { doc: Text; since: ChangeDesc };
const noted = (state: EditorState): Noted => ({ doc: state.doc, since: state.changes() });

export const tracingLines = StateField.define<Noted>({
  create: noted,
  update({ doc, since }, transaction) {
    if (transaction.effects.some((effect) => effect.is(noteLines))) return noted(transaction.state);
    return { doc, since: since.composeDesc(transaction.changes) };
  },
});

export function placeOfLine(state: EditorState, line: number): SelectionRange {
  const { doc, since } = state.field(tracingLines);
  const { from, to } = doc.line(Math.min(line, doc.lines));
  return EditorSelection.range(from, to).map(since);
}
