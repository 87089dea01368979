// Colours ASCII text and draws it in the decorated spelling, as Python says it should look.

import { forEachDiagnostic } from "@codemirror/lint";
import { Prec, type Range, StateEffect, StateField, type Transaction } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import { element } from "../dom";
import type { Drawing, Place } from "../protocol";

export const setDrawing = StateEffect.define<Drawing>();

const drawingIn = ({ effects }: Transaction) => effects.find((it) => it.is(setDrawing))?.value;

const colors = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(old, transaction) {
    const marks = drawingIn(transaction)?.colors.map(({ from, to, style }) =>
      Decoration.mark({ class: `token-${style}`, inclusive: true }).range(from, to),
    );
    return marks ? Decoration.set(marks, true) : old.map(transaction.changes);
  },
});

/** These are never drawn themselves. They only keep each glyph's place while the text changes. */
const glyphs = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(old, transaction) {
    const marks = drawingIn(transaction)?.glyphs.map(({ from, to, drawn }) =>
      Decoration.mark({ drawn }).range(from, to),
    );
    return marks ? Decoration.set(marks, true) : untouched(old, transaction);
  },
});

/** Until the next drawing comes, what an edit may have changed is shown as typed. */
function untouched(old: DecorationSet, { changes, startState }: Transaction): DecorationSet {
  let kept = old;
  changes.iterChanges((start, end, _from, _to, inserted) => {
    // A quote or a comment's mark can change the meaning of all that follows it on the line.
    const reachesOn = /["#]/.test(startState.sliceDoc(start, end) + inserted);
    const last = reachesOn ? startState.doc.lineAt(end).to : end;
    const filter = (from: number, to: number) => to <= start || from >= last;
    kept = kept.update({ filter, filterFrom: start, filterTo: last });
  });
  return kept.map(changes);
}

class Glyphs extends WidgetType {
  constructor(
    readonly drawn: string,
    readonly className: string,
  ) {
    super();
  }

  eq = (other: Glyphs) => other.drawn === this.drawn && other.className === this.className;
  toDOM = () => element("span", this.className, this.drawn);
  ignoreEvent = () => false;
}

/** A glyph gives way to its text if the cursor needs to stand inside it. */
function visibleGlyphs({ state }: EditorView): DecorationSet {
  const { anchor, head } = state.selection.main;
  const mistakes: (Place & { severity: string })[] = [];
  forEachDiagnostic(state, ({ severity }, from, to) => mistakes.push({ severity, from, to }));
  const widgets: Range<Decoration>[] = [];
  state.field(glyphs).between(0, state.doc.length, (from, to, { spec }) => {
    if ([anchor, head].some((at) => from < at && at < to)) return;
    // CodeMirror's own mark leaves out a widget at either of its ends.
    const mistake = mistakes.find((it) => it.from < to && from < it.to);
    const isLeftOut = mistake && (from <= mistake.from || mistake.to <= to);
    const className = isLeftOut ? `cm-lintRange cm-lintRange-${mistake.severity}` : "";
    widgets.push(Decoration.replace({ widget: new Glyphs(spec.drawn, className) }).range(from, to));
  });
  return Decoration.set(widgets);
}

export const coloring = [colors, glyphs, EditorView.decorations.from(colors)];
// The higher precedence puts the glyphs inside their token's colour.
export const decorating = Prec.high(EditorView.decorations.of(visibleGlyphs));
