// Elements. A text given here is only ever a text, never markup.

export const byId = <Kind extends HTMLElement>(id: string) => document.getElementById(id) as Kind;

export function element(tag: string, className: string, ...parts: (Node | string)[]): HTMLElement {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...parts);
  return made;
}

/** `name` is for a button whose own text says too little. */
export function button(text: string, onclick: () => void, name?: string): HTMLButtonElement {
  const named = name ? { title: name, ariaLabel: name } : {};
  return Object.assign(document.createElement("button"), { textContent: text, onclick }, named);
}

export function say(message: string): void {
  byId("status").textContent = message;
}
