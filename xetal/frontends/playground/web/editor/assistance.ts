// Marks under mistakes, help on hovering, and completion.

import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import { linter, lintKeymap } from "@codemirror/lint";
import { type Extension, StateEffect, type Transaction } from "@codemirror/state";
import {
  activateHover,
  EditorView,
  hoverTooltip,
  keymap,
  type Tooltip,
  type ViewUpdate,
} from "@codemirror/view";
import { element } from "../dom";
import type { Python } from "../python";

/** For when the marks may be out of date although the text is the same. */
export const checkAgain = StateEffect.define<null>();

export function assistance(python: Python, name: string): Extension {
  let fetched: Tooltip | undefined;

  async function describe({ state }: EditorView, at: number, side: number) {
    const found = await python.call("hover", state.doc.toString(), name, side < 0 ? at - 1 : at);
    if (!found) return null;
    const dom = card(found.title, found.help);
    return { pos: found.from, end: found.to, create: () => ({ dom }) };
  }

  /** The answer is fetched first, since CodeMirror drops one that comes after any other update. */
  function describeCursor(view: EditorView): boolean {
    const { doc, selection } = view.state;
    const until = (change: Transaction) => change.docChanged || Boolean(change.selection);
    describe(view, selection.main.head, 1).then((found) => {
      if (!found || view.state.doc !== doc || !view.state.selection.eq(selection)) return;
      fetched = found;
      activateHover(view, selection.main.head, 1, { tooltip: hover, until });
      fetched = undefined;
    });
    return true;
  }

  /** Unasked, it leaves alone a single letter and a whole name, so that Enter ends the line. */
  async function complete(context: CompletionContext): Promise<CompletionResult | null> {
    const { state, pos, explicit } = context;
    if (!explicit && !context.matchBefore(/[A-Za-z][\w:]+|\[\]\w*/)) return null;
    const found = await python.call("completions", state.doc.toString(), name, pos);
    const from = found[0]?.from ?? pos;
    if (!explicit && found.some((each) => each.name === state.sliceDoc(from, pos))) return null;
    const options = found.map((each) => ({
      label: each.name,
      detail: each.type,
      info: each.help ? () => card("", each.help) : undefined,
    }));
    return { from, options, filter: false };
  }

  const hover = hoverTooltip((...where) => fetched ?? describe(...where), { hideOnChange: true });
  const needsRefresh = ({ transactions }: ViewUpdate) =>
    transactions.some(({ effects }) => effects.some((effect) => effect.is(checkAgain)));
  return [
    linter(({ state }) => python.call("findings", state.doc.toString(), name), {
      delay: 400,
      needsRefresh,
    }),
    hover,
    EditorView.domEventHandlers({
      // A finger cannot hover, so a tap does that, once the browser has moved the cursor.
      pointerup(event, view) {
        if (event.pointerType === "touch") setTimeout(describeCursor, 100, view);
      },
    }),
    autocompletion({ override: [complete], icons: false, activateOnTypingDelay: 200 }),
    keymap.of([
      { key: "Mod-i", run: describeCursor },
      { key: "Tab", run: acceptCompletion },
      ...lintKeymap,
    ]),
  ];
}

function card(title: string, help: string): HTMLElement {
  return element("div", "hover", element("pre", "", title), element("pre", "help", help));
}
