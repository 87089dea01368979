// Runs one program at a time, and is ready for the next however that one ends.

import { OutputPane } from "./output";
import type { Files } from "./protocol";
import { Python } from "./python";

export class Runs {
  private readonly output: OutputPane;
  private readonly python: Python;
  private current?: { startedAt?: number }; // it has not started while Python loads

  constructor(
    files: Promise<Files>,
    pane: HTMLElement,
    private readonly report: (message: string, isBusy: boolean) => void,
  ) {
    this.output = new OutputPane(pane);
    this.python = new Python(files, (piece) => this.output.add(piece));
  }

  ready = () => this.python.ready();

  async start(text: string, name: string, explaining: boolean): Promise<void> {
    this.clear();
    const run: { startedAt?: number } = {};
    this.current = run;
    try {
      this.report("Loading Python…", true);
      await this.ready();
      if (this.current !== run) return;
      this.report("Running…", true);
      run.startedAt = performance.now();
      const succeeded = await this.python.call("run", text, name, explaining);
      const seconds = ((performance.now() - run.startedAt) / 1000).toFixed(2);
      this.finish(succeeded ? `Finished in ${seconds} s.` : "Ended with an error.");
      if (!succeeded) this.output.showEnd();
    } catch (failure) {
      if (this.current !== run) return;
      const what = run.startedAt ? "Python crashed, and starts again" : "Python did not load";
      this.finish(`${what}: ${(failure as Error).message}`);
      if (run.startedAt) this.ready();
    }
  }

  stop(): void {
    if (this.current?.startedAt) {
      this.python.end(new Error("stopped"));
      this.ready();
    }
    if (this.current) this.finish("Stopped.");
  }

  clear(): void {
    this.stop();
    this.output.clear();
  }

  private finish(message: string): void {
    this.current = undefined;
    this.output.flush();
    this.report(message, false);
  }
}
