import type * as nbformat from '@jupyterlab/nbformat';

import { delay, unlessAborted } from '../core/async';
import { hasCode, toFailure, ToolError } from '../core/errors';
import type {
  ICode,
  IExecuted,
  IKernelProgress,
  IOthersCode,
  RunEvent
} from '../ports/kernels';
import { disconnectError, isUnanswered } from './disconnectReasons';
import { kernelError } from './kernelErrors';
import type { IRequest, IRequestChange } from './requests';
import { sendCode } from './sendCode';
import type { ISent, Outcome } from './sent';
import type { WatchedKernel } from './watchedKernel';

/** A restart or shutdown begins with an interrupt; its own cue follows. */
const RESTART_CUE_MS = 400;

type Followed = Pick<IRequest, 'id' | 'executed' | 'executionCount'>;

/** A run's use of a kernel, kept where the kernel's connection is. */
export class KernelRun {
  constructor(
    private _id: string,
    private _kernel: WatchedKernel,
    private _notify: (event: RunEvent) => void
  ) {
    this._failures = _kernel.requests.failures;
    this._life = _kernel.health.life;
    _kernel.users++;
    _kernel.requests.changed.connect(this._onRequest);
    _kernel.requests.answered.connect(this._onAnswer);
  }

  async begin(): Promise<void> {
    const { health } = this._kernel;
    // A run that arrives while the kernel restarts waits for the new one.
    await health.watch(this._kernel.ready());
    this._life = health.life;
  }

  /** Code in the kernel's own queue could no longer be changed or held back. */
  async whenFree(cellId?: string): Promise<void> {
    const { connection, health, requests, showsCells } = this._kernel;
    if (cellId && showsCells) {
      assertNotPrompting(requests.open);
    }
    const isRerun = (): boolean => !!cellId && this._ranByUser.has(cellId);
    while (!requests.isFree && !isRerun()) {
      const changed = new Promise<void>(resolve => (this._wake = resolve));
      if (!requests.open.length) {
        // Others' requests cannot be seen, but a kernel answers in order.
        connection.requestKernelInfo().catch(() => undefined);
      }
      await health.watch(unlessAborted(changed, this._life)).catch(() => {});
      // The answers that were lost were to earlier runs, and the kernel is idle.
      if (this._interrupts === undefined && isUnanswered(this._life.reason)) {
        this._life = health.life;
      }
      this._life.throwIfAborted();
    }
    if (isRerun()) {
      throw new ToolError(
        'ABORTED',
        'The user ran the cell while it was queued, so it was not run again.'
      );
    }
    this._assertMayGoOn(cellId);
  }

  async execute(code: ICode): Promise<IExecuted | 'busy' | undefined> {
    const kernel = this._kernel;
    this._assertMayGoOn(code.cellId);
    if (!kernel.requests.isFree) {
      return 'busy';
    }
    // It would be held, and sent at any later time.
    if (code.isRecorded && kernel.connection.connectionStatus !== 'connected') {
      throw disconnectError('dropped');
    }
    const [sent, request] = kernel.requests.sendFor(this._id, () =>
      this._send(code)
    );
    return sent && this._follow(sent, code, request);
  }

  /** Records what other connections send from now on. Resolves once it would hear of it. */
  async record(): Promise<void> {
    const { connection, recorder } = this._kernel;
    this._stopRecording ??= recorder.start();
    this._recordedBefore = recorder.count;
    await connection.info;
  }

  /** Follows recorded code to its end. Gives nothing if the kernel has not had it. */
  async adopt(code: IOthersCode): Promise<IExecuted | undefined> {
    const { health, recorder, requests } = this._kernel;
    this._life.throwIfAborted();
    const found = await health.watch(recorder.find(code, this._recordedBefore));
    if (!found) {
      return undefined;
    }
    const { messageId } = found;
    const executed = found.code !== undefined;
    if (executed) {
      const { cellId } = code;
      this._notify({ type: 'began', runId: this._id, cellId, messageId });
    }
    const result = await this._follow(found, code, { id: messageId, executed });
    recorder.dismiss(messageId);
    if (code.cellId && result.failure?.code === 'EXECUTION_ERROR') {
      requests.failures++;
    }
    // Only a reply names the kernel's process, and this has had none.
    return { ...result, process: undefined };
  }

  dismiss(messageId: string): void {
    this._kernel.recorder.dismiss(messageId);
  }

  progress(brief = false): IKernelProgress {
    const { connection, requests } = this._kernel;
    const [first] = requests.open;
    return {
      connected: connection.connectionStatus === 'connected',
      current: first && { cellId: first.cellId, prompt: first.prompt },
      heard: requests.open.find(each => each.runId === this._id)?.heard,
      outputs: brief ? undefined : this._current?.outputs(),
      messageId: this._current?.messageId
    };
  }

  end(): Record<string, nbformat.IOutput[]> {
    this._kernel.users--;
    this._stopRecording?.();
    this._kernel.requests.changed.disconnect(this._onRequest);
    this._kernel.requests.answered.disconnect(this._onAnswer);
    return Object.fromEntries(
      [...this._withDisplays].map(([cellId, sent]) => [cellId, sent.outputs()])
    );
  }

  private _send(code: ICode): ISent | undefined {
    const kernel = this._kernel;
    const { cellId } = code;
    if (cellId && kernel.showsCells) {
      return kernel.sendShownCell(cellId, code.code);
    }
    return sendCode(kernel.connection, code, outputs =>
      this._notify({
        type: 'displayUpdated',
        runId: this._id,
        cellId: cellId!,
        outputs
      })
    );
  }

  private async _follow(
    sent: ISent,
    code: ICode,
    request?: Followed
  ): Promise<IExecuted> {
    const kernel = this._kernel;
    this._interrupts ??= kernel.interrupts;
    this._current = sent;
    const { ran, outcome, error } = await kernel.health.watch(
      this._settle(sent, code, request)
    );
    this._current = undefined;
    this._ranByUser.clear();
    const outputs = ran ? sent.outputs() : [];
    if (!ran) {
      sent.skipped?.();
    } else if (code.cellId && outputs.some(isDisplay)) {
      this._withDisplays.set(code.cellId, sent);
    }
    return {
      ran,
      failure: error && toFailure(error),
      outputs,
      executionCount:
        sent.executionCount ?? (outcome && request?.executionCount) ?? null,
      messageId: request?.id,
      payloads: outcome?.status === 'ok' ? outcome.payloads : undefined,
      process: outcome && request ? kernel.process : undefined
    };
  }

  private async _settle(
    sent: ISent,
    { mayFail, isRecorded }: ICode,
    request?: Followed
  ): Promise<{ ran: boolean; outcome?: Outcome; error?: ToolError }> {
    const life = this._life;
    try {
      const cutOff = (this._cutOff = new AbortController());
      const heard = isRecorded
        ? unlessAborted(sent.outcome, cutOff.signal)
        : sent.outcome;
      const outcome = await unlessAborted(heard, life);
      if (outcome.status !== 'error') {
        const ran = outcome.status === 'ok';
        return { ran, outcome, error: ran ? undefined : dropped() };
      }
      const interrupted = outcome.errorName.includes('KeyboardInterrupt');
      if (interrupted && !this._kernel.takeInterrupt()) {
        await unlessAborted(delay(RESTART_CUE_MS), life);
      }
      const error =
        interrupted || !mayFail ? raised(outcome, interrupted) : undefined;
      return { ran: true, outcome, error };
    } catch (cause) {
      const error = kernelError(life.aborted ? life.reason : cause, 'used');
      // Once the server is back, an open notebook still gets the outputs.
      if (!hasCode(error, 'SERVER_ERROR')) {
        sent.cancel();
      }
      return { ran: request?.executed ?? false, error };
    }
  }

  /** A failure or an interrupt drops queued cells, as the kernel would. Loose code goes on. */
  private _assertMayGoOn(cellId?: string): void {
    const { interrupts, requests } = this._kernel;
    this._life.throwIfAborted();
    if (cellId && requests.failures !== this._failures) {
      throw dropped();
    }
    // A kernel ignores an interrupt that comes between two cells.
    if (cellId && interrupts !== (this._interrupts ?? interrupts)) {
      throw new ToolError(
        'ABORTED',
        'The kernel was interrupted, so the remaining cells did not run.'
      );
    }
  }

  private _onRequest = (
    _: unknown,
    { type, request }: IRequestChange
  ): void => {
    const { id: messageId, cellId, prompt } = request;
    const runId = this._id;
    const isOwn = request.runId === runId;
    if (isOwn && (type === 'prompted' || type === 'resumed')) {
      this._notify({ type: 'asking', runId, prompt });
    }
    if (type === 'prompted' && this._kernel.showsCells && cellId) {
      this._notify({ type, runId });
    } else if (type === 'began' && isOwn) {
      this._notify({ type, runId, cellId, messageId });
    } else if (type === 'cutOff' && isOwn) {
      this._cutOff?.abort(disconnectError('dropped'));
    } else if (type === 'sent' && !request.runId && request.cellId) {
      this._ranByUser.add(request.cellId);
    }
    this._wake();
  };

  private _onAnswer = (): void => this._wake();

  private _current?: ISent;
  private _cutOff?: AbortController;
  private _failures: number;
  private _interrupts?: number;
  private _life: AbortSignal;
  /** The cells that the user has run since the run's next step has been waiting. */
  private _ranByUser = new Set<string>();
  private _recordedBefore = 0;
  private _stopRecording?: () => void;
  private _wake = (): void => undefined;
  private _withDisplays = new Map<string, ISent>();
}

function isDisplay({ output_type }: nbformat.IOutput): boolean {
  return output_type === 'display_data';
}

/** JupyterLab's executor would open a dialog for this. */
function assertNotPrompting(open: IRequest[]): void {
  if (open.some(request => request.prompt !== undefined)) {
    throw new ToolError(
      'KERNEL_UNAVAILABLE',
      'The kernel is waiting for the user to answer input() in a cell. Ask them to, or call interrupt_kernel.'
    );
  }
}

function raised(
  { errorName, errorValue }: Outcome & { status: 'error' },
  interrupted: boolean
): ToolError {
  const message = interrupted
    ? 'The run was interrupted. The kernel and its variables are intact.'
    : 'The code raised an error; its output has the traceback.';
  return new ToolError('EXECUTION_ERROR', message, { errorName, errorValue });
}

function dropped(): ToolError {
  return new ToolError(
    'ABORTED',
    'The kernel dropped the run, because a cell queued before it failed or was interrupted. Check that cell, then run again.'
  );
}
