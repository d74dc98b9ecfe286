import type * as nbformat from '@jupyterlab/nbformat';

import { fromFailure, ToolError } from '../core/errors';
import { kernelError } from '../kernels/kernelErrors';
import type { IKernel } from '../kernels/kernels';
import type { ICall } from '../ports/call';
import type { ICode, IExecuted, IKernelProgress } from '../ports/kernels';

/** A cell on show changes this often between a check and its sending only by mischance. */
const MOST_ATTEMPTS = 3;

/** One cell, or one piece of code, of a run. */
export interface IStep extends ICode {
  /** Throws if it may no longer run. Called just before it is sent. */
  check(kernel: IKernel): Promise<void>;
  onBegun?(): void;
  /** Called once for each step, whether it ran or not. */
  onEnded?(result?: IExecuted): void;
}

export interface IStepState {
  readonly step: IStep;
  begun?: boolean;
  outputs?: nbformat.IOutput[];
  /** Absent until the step is over. */
  ran?: boolean;
  result?: IExecuted;
}

/** Runs a job once the kernel's earlier runs are over. */
export type TakeTurn = (
  kernelId: string,
  job: () => Promise<void>
) => Promise<void>;

/**
 * Sends each step once the kernel is free and the step before has succeeded.
 *
 * Queueing them in the kernel would be quicker. But what is there can no longer
 * be checked or held back, and after a failure the kernel drops only the
 * requests that it holds just then, and runs any that come later.
 */
export class Run {
  constructor(
    private _call: ICall,
    steps: IStep[]
  ) {
    this.states = steps.map(step => ({ step }));
  }

  readonly states: IStepState[];
  kernel?: IKernel;
  /** The kernel's process, once that has answered. */
  process?: string;
  failure?: { error: ToolError; state?: IStepState };

  get id(): string {
    return this._call.id;
  }

  /** The step that is in the kernel, or is next. */
  get current(): IStepState | undefined {
    return this.states.at(this._done);
  }

  /** Never rejects; `failure` says what went wrong. */
  async execute(
    connect: () => Promise<IKernel>,
    takeTurn: TakeTurn
  ): Promise<void> {
    try {
      const kernel = (this.kernel = await connect());
      await kernel.connections.begin(kernel.connection, this.id);
      // Also behind other runs, what the user does to the first cell can end the wait.
      const free = kernel.connections.whenFree(
        this.id,
        this.current?.step.cellId
      );
      const turn = takeTurn(kernel.id, () =>
        free.then(() => this._sendAll(kernel))
      );
      await Promise.all([free, turn]);
    } catch (error) {
      this._fail(error);
    }
    while (this.current) {
      this._end(this.current);
    }
    const updated = await this.kernel?.connections.end(this.id).catch(() => {});
    for (const state of this.states) {
      const { cellId = '' } = state.step;
      if (updated && Object.hasOwn(updated, cellId)) {
        state.outputs = updated[cellId];
      }
    }
  }

  /** The kernel has begun a step. From another window, the news can trail the result. */
  begun(cellId?: string): void {
    const state = this.current;
    if (state && state.step.cellId === cellId && !state.begun) {
      state.begun = true;
      state.step.onBegun?.();
    }
  }

  /** Asks after the kernel, and takes in the outputs so far. */
  async progress(): Promise<IKernelProgress> {
    const state = this.current;
    const progress = await this.kernel?.connections.progress(this.id);
    if (state && state === this.current) {
      state.outputs = progress?.outputs ?? state.outputs;
    }
    return progress ?? { connected: false };
  }

  private async _sendAll(kernel: IKernel): Promise<void> {
    for (let state; !this.failure && (state = this.current);) {
      try {
        const result = await this._send(state.step, kernel);
        if (result.ran) {
          this.begun(state.step.cellId);
        }
        this.process = result.process ?? this.process;
        if (result.failure) {
          this._fail(fromFailure(result.failure), state);
        }
        this._end(state, result);
      } catch (error) {
        this._fail(error, state);
      }
    }
  }

  private async _send(step: IStep, kernel: IKernel): Promise<IExecuted> {
    const { connections } = kernel;
    const call = this._call;
    const { code, cellId, mayFail, silent } = step;
    for (let attempt = 0; attempt < MOST_ATTEMPTS;) {
      do {
        await call.whenUnpaused();
        await connections.whenFree(this.id, cellId);
        await step.check(kernel);
      } while (call.paused);
      call.assertStillAllowed();
      const result = await connections.execute(this.id, {
        code,
        cellId,
        mayFail,
        silent
      });
      if (!result) {
        attempt++;
      } else if (result !== 'busy') {
        return result;
      }
    }
    throw new ToolError(
      'ABORTED',
      'The cell did not run, as the page that shows it has another text than the one with the unsaved work. Ask the user to close one of the two.'
    );
  }

  private _end(state: IStepState, result?: IExecuted): void {
    // With no result it may still have begun, in a window that has since gone.
    state.ran = result?.ran ?? !!state.begun;
    state.result = result;
    state.outputs = result?.outputs ?? state.outputs;
    this._done++;
    state.step.onEnded?.(result);
  }

  private _fail(cause: unknown, state?: IStepState): void {
    this.failure ??= { error: kernelError(cause, 'used'), state };
  }

  private _done = 0;
}
