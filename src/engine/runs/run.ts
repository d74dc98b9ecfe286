import type * as nbformat from '@jupyterlab/nbformat';

import { fromFailure, ToolError } from '../core/errors';
import { kernelError } from '../kernels/kernelErrors';
import type { IKernel } from '../kernels/kernels';
import type { ICall } from '../ports/call';
import type { ICode, IExecuted, IKernelProgress } from '../ports/kernels';
import type { IWhereabouts, Route } from './route';

/** A cell on show changes this often between a check and its sending only by mischance. */
const MOST_ATTEMPTS = 3;

export type Result = IExecuted & IWhereabouts;

export interface IRunProgress extends IKernelProgress {
  /** The page that sent the step has gone. `prompt`: what `input()` was asking then. */
  unattended?: { prompt?: string };
}

/** One cell, or one piece of code, of a run. */
export interface IStep extends ICode {
  /** Throws if it may no longer run. Called just before it is sent. */
  check(kernel: IKernel): Promise<void>;
  onBegun?(): void;
  /** Called once for each step, whether it ran or not. */
  onEnded?(result?: Result): void;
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
    readonly route: Route,
    steps: IStep[]
  ) {
    this.states = steps.map(step => ({ step }));
  }

  readonly states: IStepState[];
  /** The kernel's process, once that has answered. */
  process?: string;
  failure?: { error: ToolError; state?: IStepState };

  get id(): string {
    return this._call.id;
  }

  get kernel(): IKernel | undefined {
    return this.route.kernel;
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
      const kernel = await this.route.begin(connect);
      // Also behind other runs, what the user does to the first cell can end the wait.
      const free = this.route.whenFree(this.current?.step.cellId);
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
    const updated = await this.route.end();
    for (const state of this.states) {
      const { cellId = '' } = state.step;
      if (Object.hasOwn(updated, cellId)) {
        state.outputs = updated[cellId];
      }
    }
  }

  /** The kernel has begun a step. From another window, the news can trail the result. */
  begun(cellId?: string, messageId?: string): void {
    const state = this.current;
    if (state && state.step.cellId === cellId && !state.begun) {
      this.route.told.messageId = messageId;
      state.begun = true;
      state.step.onBegun?.();
    }
  }

  /** Asks after the kernel, and takes in the outputs so far. */
  async progress(): Promise<IRunProgress> {
    const state = this.current;
    const progress = await this.route.progress();
    if (state && state === this.current) {
      state.outputs = progress?.outputs ?? state.outputs;
    }
    const { told, whereabouts } = this.route;
    const unattended = whereabouts.takenFrom
      ? { prompt: told.prompt }
      : undefined;
    return { connected: false, ...progress, unattended };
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

  private async _send(step: IStep, kernel: IKernel): Promise<Result> {
    const { route } = this;
    const call = this._call;
    const { code, cellId, mayFail, silent } = step;
    for (let attempt = 0; attempt < MOST_ATTEMPTS;) {
      do {
        await call.whenUnpaused();
        await route.whenFree(cellId);
        await route.despiteLoss(() => step.check(kernel));
      } while (call.paused);
      call.assertStillAllowed();
      const result = await route.execute({ code, cellId, mayFail, silent });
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

  private _end(state: IStepState, result?: Result): void {
    // With no result it may still have begun, in a window that has since gone.
    state.ran = !!result?.ran || !!state.begun;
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
