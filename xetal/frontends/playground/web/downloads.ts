// Fetching the site's files. What fails is reported, and waits for the visitor to try again.

import { byId, say } from "./dom";
import type { Manifest, Runtime } from "./protocol";

const MAX_SILENCE_S = 20;

const trouble = byId("trouble");
const progress = byId<HTMLProgressElement>("progress");
const waiting: (() => void)[] = [];
const files = new Map<string, Promise<Blob>>(); // those that have come, or are coming
const received = new Map<string, number>();
let cache: RequestCache = "no-cache"; // or a renewed site could be mixed with an old one

/** Repeat an attempt until it succeeds, so that all that waits for it simply goes on then. */
export async function persist<Result>(attempt: () => Promise<Result>): Promise<Result> {
  for (;;) {
    try {
      return await attempt();
    } catch (failure) {
      byId("cause").textContent = (failure as Error).message;
      [trouble.hidden, progress.hidden] = [false, true];
      say("Python did not load.");
      await new Promise<void>((resume) => waiting.push(resume));
    }
  }
}

export function retry(): void {
  if (!waiting.length) return;
  cache = "reload"; // the browser may have kept the faulty copy
  files.delete("playground.json"); // and the site may have been renewed
  [trouble.hidden, progress.hidden] = [true, false];
  say("Loading Python…");
  for (const resume of waiting.splice(0)) resume();
}

export async function manifest(): Promise<Manifest> {
  const text = await (await file("playground.json")).text();
  try {
    return JSON.parse(text);
  } catch {
    throw new Error("playground.json came incomplete.");
  }
}

/** Python, and the script that runs it. Only what has not come yet is fetched. */
export async function runtime(): Promise<Runtime> {
  const sizes = Object.entries((await manifest()).sizes);
  const total = sizes.reduce((sum, [, size]) => sum + size, 0);
  const whole = sizes.map(async ([name, size]) => {
    const content = await file(name, (count) => showProgress(name, count, total));
    if (content.size === size) return [name, content];
    files.delete(name);
    throw new Error(`${name} came incomplete.`);
  });
  return Object.fromEntries(await Promise.all(whole));
}

/** For when the files seem whole, and yet do not work. */
export const forgetDownloads = () => files.clear();

export function hideProgress(): void {
  progress.hidden = true;
}

function showProgress(name: string, count: number, total: number): void {
  received.set(name, count);
  const part = [...received.values()].reduce((sum, each) => sum + each) / total;
  if (part < 1) progress.value = part;
  else progress.removeAttribute("value"); // now the bar only shows that Python is starting
}

function file(name: string, onProgress?: (count: number) => void): Promise<Blob> {
  const coming =
    files.get(name) ??
    download(name, onProgress).catch((failure) => {
      files.delete(name);
      throw failure;
    });
  files.set(name, coming);
  return coming;
}

async function download(name: string, onProgress?: (count: number) => void): Promise<Blob> {
  const stall = new AbortController();
  const watch = () => setTimeout(() => stall.abort(), MAX_SILENCE_S * 1000);
  let [timer, count] = [watch(), 0];
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      clearTimeout(timer);
      timer = watch();
      count += chunk.length;
      onProgress?.(count);
      stream.enqueue(chunk);
    },
  });
  let problem = "the connection failed";
  try {
    const response = await fetch(name, { cache, signal: stall.signal });
    if (response.ok) return await new Response(response.body?.pipeThrough(counter)).blob();
    problem = response.status === 404 ? "" : `the server answered ${response.status}`;
  } catch {
    if (stall.signal.aborted) problem = `nothing came for ${MAX_SILENCE_S} seconds`;
  } finally {
    clearTimeout(timer);
  }
  throw new Error(
    problem ? `${name} did not come: ${problem}.` : `${name} is missing from this site.`,
  );
}

byId("retry").onclick = retry;
window.addEventListener("online", retry);
