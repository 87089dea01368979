// Runs one program at a time, and is ready for the next however that one ends.

import type { OutputPane } from "./output";
import { Python } from "./python";

// A run that is no longer wanted gets this long to end, since a new Python takes much longer.
const GRACE_MS = 1500;

type Run = { text: string; explaining: boolean; call?: Promise<boolean> }; // no call while loading

export class Runs {
  private readonly python = new Python(undefined, (piece) => {
    if (this.current?.call) this.output.add(piece);
  });
  private current?: Run;
  private free: Promise<unknown> = Promise.resolve(); // once a stopped run has really ended

  constructor(
    private readonly output: OutputPane,
    private readonly report: (message: string, isBusy: boolean) => void,
  ) {}

  ready = () => this.python.ready();

  isRunning(text: string, explaining: boolean): boolean {
    return this.current?.text === text && this.current.explaining === explaining;
  }

  async start(text: string, name: string, explaining: boolean): Promise<void> {
    this.stop();
    this.output.begin();
    const run: Run = { text, explaining };
    this.current = run;
    this.report("Loading Python…", true);
    await this.free;
    await this.ready();
    if (this.current !== run) return;
    this.report("Running…", true);
    const startedAt = performance.now();
    run.call = this.python.call("run", text, name, explaining);
    let message: string;
    try {
      const succeeded = await run.call;
      const seconds = ((performance.now() - startedAt) / 1000).toFixed(2);
      message = succeeded ? `Finished in ${seconds} s.` : "Ended with an error.";
    } catch (failure) {
      message = `Python crashed, and starts again: ${(failure as Error).message}`;
      this.ready();
    }
    if (this.current === run) this.finish(message);
  }

  stop(): void {
    if (this.current?.call) {
      const timer = setTimeout(() => this.python.end(new Error("stopped")), GRACE_MS);
      this.free = Promise.allSettled([this.current.call]).then(() => clearTimeout(timer));
    }
    if (this.current) this.finish("Stopped.");
  }

  clear(): void {
    this.stop();
    this.output.clear();
  }

  private finish(message: string): void {
    this.current = undefined;
    this.output.end();
    this.report(message, false);
  }
}
