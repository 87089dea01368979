// Python, on a thread of its own.

import { type Lockfile, loadPyodide } from "pyodide";
import type { PyProxy } from "pyodide/ffi";
// @ts-expect-error: the module comes without types
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import lockFile from "pyodide/pyodide-lock.json";
import type { Output, Reply, Request, Runtime } from "../protocol";
import { toSvg } from "./chart";

const reply = (message: Reply) => postMessage(message);
let serve: (request: Request) => unknown;

/** The `Page` of running.py. */
const page = {
  show: (kind: Output["kind"], content: string, line: number) => reply({ kind, content, line }),
  offer: (name: string, content: PyProxy) => reply({ kind: "file", name, content: content.toJs() }),
};

const draw = (picture: PyProxy) => toSvg(picture.toJs({ dict_converter: Object.fromEntries }));

async function start(files: Runtime): Promise<void> {
  // Pyodide gets its files from the page, so a restart downloads nothing.
  globalThis.fetch = async (url) => {
    const file = files[String(url).replace(/.*\//, "")];
    return new Response(file, { headers: { "Content-Type": "application/wasm" } });
  };
  const lockFileContents = lockFile as unknown as Lockfile;
  const indexURL = `${location.origin}/`;
  const pyodide = await loadPyodide({ indexURL, createPyodideModule, lockFileContents });
  const packages = await (await fetch("packages.zip")).arrayBuffer();
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  pyodide.unpackArchive(packages, "zip", { extractDir });
  const worker = pyodide.pyimport("xetal.frontends.playground.worker");
  const answer = worker.start(page, draw);
  serve = (request) => {
    if (!("files" in request)) return JSON.parse(answer(JSON.stringify(request)));
    const added = pyodide.toPy(request.files);
    worker.add_files(added);
    added.destroy();
  };
  Object.assign(globalThis, { pyodide }); // for the browser's console, and the tests
}

self.onmessage = async ({ data }: MessageEvent<Request>) => {
  try {
    reply({ kind: "answer", value: "runtime" in data ? await start(data.runtime) : serve(data) });
  } catch (cause) {
    console.error(cause);
    reply({ kind: "crash", cause: String(cause).trim().split("\n").at(-1) ?? "" });
  }
};
