// What passes between the page and Python. The other side is editing.py and running.py.

export type Place = { from: number; to: number };

export type Drawing = {
  text: string;
  colors: (Place & { style: string })[];
  glyphs: (Place & { drawn: string })[];
};

export type Finding = Place & { severity: "error" | "warning"; source: string; message: string };

/** The Python functions that the page may call. */
export type Calls = {
  draw(text: string): Drawing;
  findings(text: string, name: string): Finding[];
  hover(text: string, name: string, at: number): (Place & { title: string; help: string }) | null;
  run(text: string, name: string, explaining: boolean): boolean;
};

export type Output = { kind: "text" | "picture" | "error" | "message"; content: string };

/** A worker's first message is the runtime's files, and each later one a request. */
export type Files = Record<string, Blob>;
export type Request = { name: keyof Calls; parameters: unknown[] };

/** Each message is answered once, in order, after any output. */
export type Reply = Output | { kind: "answer"; value: unknown } | { kind: "crash"; cause: string };
