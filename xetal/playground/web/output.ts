// What a run prints and draws. Text only ever becomes text nodes, and a picture an image.

import type { Output } from "./protocol";

// These come from other fonts, whose widths are not the two columns that xetal counts.
const WIDE = /(\p{Emoji_Presentation}|[\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60])/u;
const MAX_ALIGNED = 20_000; // each takes an element, and more would slow the page

export function element(tag: string, className: string, text = ""): HTMLElement {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

export class OutputPane {
  private pending: Output[] = [];

  constructor(private readonly pane: HTMLElement) {}

  clear(): void {
    this.pending = [];
    this.pane.replaceChildren();
  }

  /** Output is gathered for a moment, since a program can write faster than a page is laid out. */
  add(output: Output): void {
    const last = this.pending.at(-1);
    if (!last) setTimeout(() => this.flush(), 50);
    if (last?.kind === output.kind && last.kind !== "picture") last.content += output.content;
    else this.pending.push(output);
  }

  flush(): void {
    for (const { kind, content } of this.pending.splice(0)) {
      if (kind === "picture") this.pane.append(picture(content));
      else this.write(kind, content);
    }
  }

  showEnd(): void {
    this.pane.scrollTop = this.pane.scrollHeight;
  }

  private write(kind: string, text: string): void {
    const last = this.pane.lastElementChild;
    const block = last?.className === kind ? last : this.pane.appendChild(element("pre", kind));
    const parts = block.childElementCount + text.length > MAX_ALIGNED ? [text] : text.split(WIDE);
    for (const [index, part] of parts.entries()) {
      block.append(index % 2 ? element("span", "wide", part) : part);
    }
  }
}

/** A `data:` address has no origin, so the picture is harmless even in a tab of its own. */
function picture(svg: string): HTMLImageElement {
  const image = new Image();
  image.alt = "A picture drawn by the program";
  image.onerror = () => image.replaceWith(element("pre", "message", "This picture is not SVG.\n"));
  image.src = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}`;
  return image;
}
