// The page's handle on Python in a worker.

import type { Calls, Files, Output, Reply, Request } from "./protocol";

/** Fetch the runtime's files, telling `progress` what part of them has come. */
export async function download(
  sizes: Record<string, number>,
  progress: (part: number) => void,
): Promise<Files> {
  const total = Object.values(sizes).reduce((sum, size) => sum + size);
  let received = 0;
  const files = Object.keys(sizes).map(async (name) => {
    const response = await fetch(name);
    if (!response.ok) throw new Error(`${name} is missing from this site`);
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, stream) {
        received += chunk.length;
        progress(received / total);
        stream.enqueue(chunk);
      },
    });
    return [name, await new Response(response.body?.pipeThrough(counter)).blob()];
  });
  return Object.fromEntries(await Promise.all(files));
}

/** A worker that is replaced by a new one when it is stopped or crashes. */
export class Python {
  private worker?: Worker;
  private started?: Promise<unknown>;
  private waiting: { resolve(value: unknown): void; reject(cause: Error): void }[] = [];

  constructor(
    private readonly files: Promise<Files>,
    private readonly show?: (output: Output) => void,
  ) {}

  /** Start Python, unless that has been done. */
  async ready(): Promise<void> {
    const files = await this.files;
    if (!this.worker) {
      this.worker = new Worker("worker.js", { type: "module" });
      this.worker.onmessage = ({ data }) => this.receive(data);
      this.worker.onerror = () => this.end(new Error("its worker failed"));
      this.started = this.post(files);
    }
    await this.started;
  }

  async call<Name extends keyof Calls>(name: Name, ...parameters: Parameters<Calls[Name]>) {
    await this.ready();
    return (await this.post({ name, parameters })) as ReturnType<Calls[Name]>;
  }

  /** End the worker, and fail the calls that wait for it. */
  end(cause: Error): void {
    if (this.worker) this.worker.onmessage = null;
    this.worker?.terminate();
    this.worker = undefined;
    for (const call of this.waiting.splice(0)) call.reject(cause);
  }

  private post(message: Files | Request): Promise<unknown> {
    this.worker?.postMessage(message);
    return new Promise((resolve, reject) => this.waiting.push({ resolve, reject }));
  }

  private receive(reply: Reply): void {
    if (reply.kind === "answer") this.waiting.shift()?.resolve(reply.value);
    else if (reply.kind === "crash") this.end(new Error(reply.cause));
    else this.show?.(reply);
  }
}
