import type * as nbformat from '@jupyterlab/nbformat';

import { delay, unlessAborted } from '../core/async';
import { ToolError } from '../core/errors';
import { kernelError } from '../kernels/kernelErrors';
import type { IRequest } from '../kernels/requests';
import type { WatchedKernel } from '../kernels/watchedKernel';

/** A restart or shutdown begins with an interrupt; its own cue follows. */
const RESTART_CUE_MS = 400;
/** A quick run does not ask after its notebook more often than this. */
const STALE_MS = 100;

export type Outcome =
  | { status: 'ok' | 'aborted' }
  | { status: 'error'; errorName: string; errorValue: string };

/** Code that has been sent to the kernel. */
export interface ISent {
  /** Rejects if the page stopped listening for the answer. */
  outcome: Promise<Outcome>;
  outputs(): readonly nbformat.IOutput[];
  /** Stops waiting for an answer that will never come. */
  cancel(): void;
}

/** One cell, or one piece of code, of a run. */
export interface IStep {
  readonly cellId?: string;
  readonly source: string;
  /** Its error is expected, and the run goes on. */
  readonly mayFail?: boolean;
  send(kernel: WatchedKernel): ISent;
  /** Called once for each step. `ran` is false if the kernel never began it. */
  finish?(ran: boolean): void;
}

export interface IStepState {
  readonly step: IStep;
  sent?: ISent;
  request?: IRequest;
  /** Absent until the step is over. */
  ran?: boolean;
}

/**
 * The one runner: sends each step once the one before it has succeeded.
 *
 * Queueing them in the kernel would be quicker. But after a failure it drops
 * only the requests that it holds just then, and runs any that come later.
 */
export class Run {
  /**
   * `stopOnError`: an earlier cell's error drops this run, as the kernel would.
   * `refresh` learns of changes to the steps' cells.
   */
  constructor(
    steps: IStep[],
    private _stopOnError: boolean,
    private _refresh?: () => Promise<void>
  ) {
    this.states = steps.map(step => ({ step }));
  }

  readonly states: IStepState[];
  kernel?: WatchedKernel;
  /** Whether the kernel's variables were new to the agent. */
  freshKernel = false;
  failure?: { error: ToolError; state?: IStepState };

  /** Never rejects; `failure` says what went wrong. */
  async execute(
    connect: () => Promise<WatchedKernel>,
    onPrompt: () => void
  ): Promise<void> {
    const prompted = (): void => onPrompt();
    try {
      const kernel = await connect();
      this.kernel = kernel;
      kernel.users++;
      kernel.requests.prompted.connect(prompted);
      try {
        await kernel.health.watch(this._sendAll(kernel));
      } finally {
        kernel.requests.prompted.disconnect(prompted);
        kernel.users--;
      }
    } catch (error) {
      this._fail(error);
    }
    for (const state of this.states.filter(each => each.ran === undefined)) {
      this._finish(state, false);
    }
  }

  async catchUp(): Promise<void> {
    if (Date.now() - this._checkedAt > STALE_MS) {
      await this._refresh?.();
      this._checkedAt = Date.now();
    }
  }

  private async _sendAll(kernel: WatchedKernel): Promise<void> {
    const { health, requests } = kernel;
    const { failures } = requests;
    const { turn, release } = kernel.takeTurn();
    try {
      // A run that arrives while the kernel restarts waits for the new one.
      await kernel.ready();
      const { life } = health;
      await unlessAborted(turn, life);
      this.freshKernel = health.fresh;
      health.fresh = false;
      const { interrupts } = kernel;
      for (const state of this.states) {
        await this.catchUp();
        life.throwIfAborted();
        if (this._stopOnError && requests.failures !== failures) {
          throw dropped();
        }
        // A kernel ignores an interrupt that comes between two cells.
        if (this._stopOnError && kernel.interrupts !== interrupts) {
          throw new ToolError(
            'ABORTED',
            'The kernel was interrupted, so the remaining cells did not run.'
          );
        }
        this._send(state, kernel);
        if (state === this.states.at(-1)) {
          release();
        }
        if (state.sent) {
          await this._settle(state, kernel, life);
        }
        if (this.failure) {
          return;
        }
      }
    } finally {
      release();
    }
  }

  private _send(state: IStepState, kernel: WatchedKernel): void {
    const previous = kernel.requests.lastSent;
    try {
      state.sent = state.step.send(kernel);
    } catch (error) {
      return this._fail(error, state);
    }
    const request = kernel.requests.lastSent;
    state.request = request === previous ? undefined : request;
  }

  private async _settle(
    state: IStepState,
    kernel: WatchedKernel,
    life: AbortSignal
  ): Promise<void> {
    const { step, sent, request } = state;
    let ran: boolean;
    try {
      const outcome = await unlessAborted(sent!.outcome, life);
      ran = outcome.status !== 'aborted';
      if (outcome.status === 'aborted') {
        this._fail(dropped(), state);
      } else if (outcome.status === 'error') {
        const { errorName, errorValue } = outcome;
        const interrupted = errorName.includes('KeyboardInterrupt');
        if (interrupted && !kernel.takeInterrupt()) {
          await unlessAborted(delay(RESTART_CUE_MS), life);
        }
        if (interrupted || !step.mayFail) {
          const message = interrupted
            ? 'The run was interrupted. The kernel and its variables are intact.'
            : 'The code raised an error; its output has the traceback.';
          const fields = { errorName, errorValue };
          this._fail(new ToolError('EXECUTION_ERROR', message, fields), state);
        }
      }
    } catch (error) {
      const cause = life.aborted ? (life.reason as ToolError) : error;
      // Once the server is back, an open notebook still gets the outputs.
      const mayArrive =
        cause instanceof ToolError && cause.code === 'SERVER_ERROR';
      if (!mayArrive) {
        sent?.cancel();
      }
      ran = request?.executed ?? false;
      this._fail(cause, state);
    }
    this._finish(state, ran);
  }

  private _finish(state: IStepState, ran: boolean): void {
    state.ran = ran;
    state.step.finish?.(ran);
  }

  private _fail(cause: unknown, state?: IStepState): void {
    this.failure ??= { error: kernelError(cause, 'used'), state };
  }

  private _checkedAt = Date.now();
}

function dropped(): ToolError {
  return new ToolError(
    'ABORTED',
    'The kernel dropped the run, because a cell queued before it failed or was interrupted. Check that cell, then run again.'
  );
}
