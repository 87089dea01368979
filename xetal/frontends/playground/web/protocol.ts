// What passes between the page and Python.

export type Place = { from: number; to: number };

export type Drawing = {
  colors: (Place & { style: string })[];
  glyphs: (Place & { drawn: string })[];
};

export type Finding = Place & { severity: "error" | "warning"; source: string; message: string };
export type Completion = Place & { name: string; type: string; help: string };

/** The Python functions that the page may call. worker.py says where each is. */
export type Calls = {
  draw(text: string): Drawing;
  inAscii(text: string): string;
  conversions(text: string, from: number, to: number): (Place & { insert: string })[];
  findings(text: string, name: string): Finding[];
  hover(text: string, name: string, at: number): (Place & { title: string; help: string }) | null;
  completions(text: string, name: string, at: number): Completion[];
  run(text: string, name: string, explaining: boolean): boolean;
};

type Level = "error" | "warning";

/** An aside is standard error. An excerpt is the part of a report that must keep its columns. */
export type Output = {
  kind: "text" | "aside" | "picture" | Level | `${Level} excerpt`;
  content: string;
  line: number;
};

export type Written = { kind: "file"; name: string; content: Uint8Array<ArrayBuffer> };
export type OwnFiles = [name: string, content: Uint8Array][];
export type Runtime = Record<string, Blob>;

/** A worker's first message is the runtime. */
export type Request =
  { runtime: Runtime } | { files: OwnFiles } | { name: keyof Calls; parameters: unknown[] };

/** Each request is answered once, in order, after any output. */
export type Reply =
  Output | Written | { kind: "answer"; value: unknown } | { kind: "crash"; cause: string };

/** Markdown, the session that the manual shows below it, and that session as a program. */
export type Part = { prose: string; session: string; program: string };
export type Lesson = { page: string; course: string; title: string; parts: Part[] };
export type Topic = {
  name: string;
  group: string;
  type: string;
  summary: string;
  aliases: string[];
  parts: Part[];
};

/** playground.json, which building.py writes. */
export type Manifest = {
  examples: { name: string; text: string; drawing: Drawing }[];
  reference: Topic[];
  lessons: Lesson[];
  sizes: Record<string, number>;
};
