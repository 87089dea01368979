// The page's handle on Python in a worker.

import { forgetDownloads, hideProgress, persist, runtime } from "./downloads";
import { ownFiles } from "./files";
import type { Calls, Output, OwnFiles, Reply, Request, Written } from "./protocol";

/** A worker that is replaced by a new one when it is stopped or crashes. */
export class Python {
  private worker?: Worker;
  private started?: Promise<void>;
  private isReady = false;
  private files?: OwnFiles; // those that the worker has
  private waiting: { resolve(value: unknown): void; reject(cause: Error): void }[] = [];

  /** It does not start until `after`. */
  constructor(
    private readonly after?: Promise<unknown>,
    private readonly show?: (output: Output | Written) => void,
  ) {}

  /** Start Python, unless that has been done. This never fails: it waits for a retry. */
  async ready(): Promise<void> {
    await this.after;
    this.started ??= persist(() => this.start());
    await this.started;
  }

  async call<Name extends keyof Calls>(name: Name, ...parameters: Parameters<Calls[Name]>) {
    const files = await ownFiles();
    while (!this.isReady) await this.ready();
    const sent = files !== this.files && this.post({ files });
    this.files = files;
    const [answer] = await Promise.all([this.post({ name, parameters }), sent]);
    return answer as ReturnType<Calls[Name]>;
  }

  /** End the worker, and fail the calls that wait for it. */
  end(cause: Error): void {
    if (this.worker) this.worker.onmessage = null;
    this.worker?.terminate();
    if (this.isReady) this.started = undefined;
    [this.isReady, this.files] = [false, undefined];
    for (const call of this.waiting.splice(0)) call.reject(cause);
  }

  private async start(): Promise<void> {
    const files = await runtime();
    const script = new Blob([files["worker.js"] ?? ""], { type: "text/javascript" });
    const address = URL.createObjectURL(script);
    try {
      this.worker = new Worker(address, { type: "module" });
      this.worker.onmessage = ({ data }) => this.receive(data);
      this.worker.onerror = () => this.end(new Error("its worker failed"));
      await this.post({ runtime: files });
      this.isReady = true;
      hideProgress();
    } catch (failure) {
      forgetDownloads();
      throw new Error(`It could not start: ${(failure as Error).message}`);
    } finally {
      URL.revokeObjectURL(address);
    }
  }

  private post(request: Request): Promise<unknown> {
    this.worker?.postMessage(request);
    return new Promise((resolve, reject) => this.waiting.push({ resolve, reject }));
  }

  private receive(reply: Reply): void {
    if (reply.kind === "answer") this.waiting.shift()?.resolve(reply.value);
    else if (reply.kind === "crash") this.end(new Error(reply.cause));
    else this.show?.(reply);
  }
}
