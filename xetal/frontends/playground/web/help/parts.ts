// Prose from the manual, and its examples, each with a button that runs it.

import { Marked } from "marked";
import { button, element } from "../dom";
import type { Part } from "../protocol";

export type Actions = {
  run(label: string, program: string): void;
  follower(address: string): (() => void) | undefined;
};

// In the manual, what looks like a tag or a web address is a part of some code.
const markdown = new Marked({ tokenizer: { html() {}, tag() {}, url() {} } });

export function rendered(parts: Part[], label: string, actions: Actions): HTMLElement[] {
  const runnable = parts.filter(({ program }) => program);
  return parts.flatMap((part) => {
    if (!part.session) return [prose(part.prose, actions)];
    const example = element("div", "example", element("pre", "", ...lines(part.session)));
    const name = runnable.length > 1 ? `${label}, part ${runnable.indexOf(part) + 1}` : label;
    if (part.program) example.append(button("Try it", () => actions.run(name, part.program)));
    return [prose(part.prose, actions), example];
  });
}

function prose(text: string, actions: Actions): HTMLElement {
  const block = element("div", "prose");
  block.innerHTML = markdown.parse(text, { async: false }); // the site's own text, never a visitor's
  for (const link of block.querySelectorAll("a")) {
    const follow = actions.follower(link.getAttribute("href") ?? "");
    link.replaceWith(follow ? button(link.textContent, follow) : link.textContent);
  }
  return block;
}

function lines(session: string): HTMLElement[] {
  const all = session.trimEnd().split("\n");
  return all.map((line) => element("span", /^(>>|\.\.) /.test(line) ? "" : "printed", `${line}\n`));
}
