// Colours ASCII text and draws it in the decorated spelling, as Python says it should look.

import { type EditorState, Prec, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import { element } from "./output";
import type { Drawing } from "./protocol";

export const setDrawing = StateEffect.define<Drawing>();

class Glyphs extends WidgetType {
  constructor(readonly drawn: string) {
    super();
  }

  eq = (other: Glyphs) => other.drawn === this.drawn;
  toDOM = () => element("span", "glyphs", this.drawn);
  ignoreEvent = () => false;
}

/** Decorations that follow the text until the next drawing comes. */
function following(decorate: (drawing: Drawing) => DecorationSet) {
  return StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update(decorations, { changes, effects }) {
      const drawing = effects.find((effect) => effect.is(setDrawing));
      return drawing ? decorate(drawing.value) : decorations.map(changes);
    },
  });
}

const colors = following(({ colors }) =>
  Decoration.set(
    colors.map(({ from, to, style }) =>
      Decoration.mark({ class: `token-${style}`, inclusive: true }).range(from, to),
    ),
  ),
);

const glyphs = following(({ glyphs }) =>
  Decoration.set(
    glyphs.map(({ from, to, drawn }) =>
      Decoration.replace({ widget: new Glyphs(drawn), length: to - from }).range(from, to),
    ),
  ),
);

/** A token is shown as typed if it was just edited, or if the cursor needs to stand inside it. */
function visibleGlyphs(state: EditorState): DecorationSet {
  const { anchor, head } = state.selection.main;
  return state.field(glyphs).update({
    filter: (from, to, { spec }) =>
      to - from === spec.length && ![anchor, head].some((at) => from < at && at < to),
  });
}

export const coloring = [colors, glyphs, EditorView.decorations.from(colors)];
// The higher precedence puts the glyphs inside their token's colour.
export const decorating = Prec.high(
  EditorView.decorations.compute([glyphs, "selection"], visibleGlyphs),
);
