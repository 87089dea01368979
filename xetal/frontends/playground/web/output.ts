// What a run prints, draws and writes. Text only ever becomes text nodes, and a picture an image.

import { button, byId, element } from "./dom";
import type { Output, Written } from "./protocol";

// These come from other fonts, whose widths are not the two columns that xetal counts.
const WIDE = /(\p{Emoji_Presentation}|[\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60])/u;
const MAX_ALIGNED = 20_000; // each takes an element, and more would slow the page

export class OutputPane {
  private readonly pane = byId("output");
  private readonly results = byId("results");
  private readonly written = byId("written");
  private pending: Output[] = [];
  private last?: { line: number; content: HTMLElement };
  private generation = 0;

  constructor(private readonly goToLine: (line: number) => void) {}

  clear(): void {
    for (const link of this.written.querySelectorAll("a")) URL.revokeObjectURL(link.href);
    this.written.replaceChildren();
    this.results.replaceChildren();
    this.results.style.minHeight = "";
    [this.pending, this.last] = [[], undefined];
    this.generation++;
  }

  /** Empty the pane for another run, which is shown from the place that was being read. */
  begin(): void {
    const { scrollTop } = this.pane;
    this.clear();
    if (scrollTop) this.results.style.minHeight = `${scrollTop + innerHeight}px`;
  }

  /** Output is gathered for a moment, since a program can write faster than a page is laid out. */
  add(piece: Output | Written): void {
    const last = this.pending.at(-1);
    if (piece.kind === "file") this.written.append(downloadLink(piece));
    else if (last?.kind === piece.kind && last.line === piece.line && last.kind !== "picture") {
      last.content += piece.content;
    } else if (this.pending.push(piece) === 1) setTimeout(() => this.flush(), 50);
  }

  /** Bring an error into view. Where it lies is known only once the pictures have their sizes. */
  async end(): Promise<void> {
    this.flush();
    const { generation } = this;
    await Promise.allSettled([...this.results.querySelectorAll("img")].map((it) => it.decode()));
    if (generation !== this.generation) return;
    this.results.style.minHeight = "";
    const error = this.results.querySelectorAll(".error");
    for (const part of [...error].reverse()) part.scrollIntoView({ block: "nearest" });
    if (error.length) this.pane.scrollLeft = 0;
  }

  private flush(): void {
    for (const { kind, content, line } of this.pending.splice(0)) {
      if (kind === "picture") this.resultOf(line).append(picture(content));
      else write(this.resultOf(line), kind, content);
    }
  }

  /** Where a line's output goes. Its number is drawn by the style sheet, so it is never copied. */
  private resultOf(line: number): HTMLElement {
    if (this.last?.line !== line) {
      this.last = { line, content: element("div", "content") };
      const result = this.results.appendChild(element("div", "result", this.last.content));
      if (line) {
        const link = button("", () => this.goToLine(line), `Go to line ${line}`);
        link.dataset.line = String(line);
        result.prepend(link);
      }
    }
    return this.last.content;
  }
}

function write(result: HTMLElement, kind: string, text: string): void {
  const last = result.lastElementChild;
  const block = last?.className === kind ? last : result.appendChild(element("pre", kind));
  const parts = block.childElementCount + text.length > MAX_ALIGNED ? [text] : text.split(WIDE);
  for (const [index, part] of parts.entries()) {
    block.append(index % 2 ? element("span", "wide", part) : part);
  }
}

/** A `data:` address has no origin, so the picture is harmless even in a tab of its own. */
function picture(svg: string): HTMLImageElement {
  const image = new Image();
  image.alt = "A picture drawn by the program";
  image.onerror = () => image.replaceWith(element("pre", "warning", "This picture is not SVG.\n"));
  image.src = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}`;
  return image;
}

/** With this type a browser saves the file, and never shows it as a part of this site. */
function downloadLink({ name, content }: Written): HTMLElement {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  return Object.assign(element("a", "", name), { href, download: name.replace(/.*\//, "") });
}
