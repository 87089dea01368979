// Python, on a thread of its own.

import { type Lockfile, loadPyodide } from "pyodide";
// @ts-expect-error: the module comes without types
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import lockFile from "pyodide/pyodide-lock.json";
import type { Files, Output, Reply, Request } from "./protocol";

const reply = (message: Reply) => postMessage(message);
let answer: (request: string) => string;

async function start(files: Files): Promise<void> {
  // Pyodide gets its files from the page, so a restart downloads nothing.
  globalThis.fetch = async (url) => {
    const file = files[String(url).replace(/.*\//, "")];
    return new Response(file, { headers: { "Content-Type": "application/wasm" } });
  };
  const lockFileContents = lockFile as unknown as Lockfile;
  const pyodide = await loadPyodide({ indexURL: "./", createPyodideModule, lockFileContents });
  const packages = await (await fetch("packages.zip")).arrayBuffer();
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  pyodide.unpackArchive(packages, "zip", { extractDir });
  const send = (kind: Output["kind"], content: string) => reply({ kind, content });
  answer = pyodide.pyimport("xetal.playground.worker").start(send);
  Object.assign(globalThis, { pyodide }); // for the browser's console, and the tests
}

self.onmessage = async ({ data }: MessageEvent<Files | Request>) => {
  try {
    const value = answer ? JSON.parse(answer(JSON.stringify(data))) : await start(data as Files);
    reply({ kind: "answer", value });
  } catch (cause) {
    console.error(cause);
    reply({ kind: "crash", cause: String(cause).trim().split("\n").at(-1) ?? "" });
  }
};
