import type * as nbformat from '@jupyterlab/nbformat';
import type { Kernel } from '@jupyterlab/services';

import type { Fields } from '../core/errors';
import { plainLines } from '../core/lineEnds';
import type {
  ICode,
  IConnectedKernel,
  IConnections,
  IExecuted,
  IKernelInfo,
  IKernelProgress,
  IOthersCode,
  RunEvent
} from '../ports/kernels';
import { disconnectError } from './disconnectReasons';
import { KernelRun } from './kernelRun';
import type { IWatchOptions } from './watchedKernel';
import { WatchedKernel } from './watchedKernel';

/** The kernel connections of a host or of a window, and the runs that use them. */
export class Connections implements IConnections {
  constructor(private _notify: (event: RunEvent) => void) {}

  /** Watches a connection from now until it is disposed. */
  watch(
    connection: Kernel.IKernelConnection,
    options: IWatchOptions
  ): WatchedKernel {
    const kernel = new WatchedKernel(connection, options);
    this._watched.set(keyOf(kernel), kernel);
    if (kernel.showsCells) {
      this._tellOfUserCells(kernel);
    }
    connection.disposed.connect(() => {
      if (this._watched.get(keyOf(kernel)) === kernel) {
        this._watched.delete(keyOf(kernel));
      }
    });
    return kernel;
  }

  async begin(connection: string, runId: string): Promise<void> {
    const run = new KernelRun(runId, this._kernel(connection), this._notify);
    this._runs.set(runId, run);
    await run.begin();
  }

  async whenFree(runId: string, cellId?: string): Promise<void> {
    await this._run(runId).whenFree(cellId);
  }

  async execute(
    runId: string,
    code: ICode
  ): Promise<IExecuted | 'busy' | undefined> {
    return this._run(runId).execute(code);
  }

  async record(runId: string): Promise<void> {
    await this._run(runId).record();
  }

  async adopt(
    runId: string,
    code: IOthersCode
  ): Promise<IExecuted | undefined> {
    return this._run(runId).adopt(code);
  }

  async dismiss(runId: string, messageId: string): Promise<void> {
    this._runs.get(runId)?.dismiss(messageId);
  }

  async progress(runId: string, brief?: boolean): Promise<IKernelProgress> {
    return this._runs.get(runId)?.progress(brief) ?? { connected: false };
  }

  async end(runId: string): Promise<Record<string, nbformat.IOutput[]>> {
    const run = this._runs.get(runId);
    this._runs.delete(runId);
    return run?.end() ?? {};
  }

  async interrupt(connection: string): Promise<boolean> {
    return this._kernel(connection).interrupt();
  }

  async restart(connection: string): Promise<void> {
    await this._kernel(connection).restart();
  }

  async info(connection: string): Promise<IKernelInfo> {
    return this._kernel(connection).info();
  }

  async widgets(
    connection: string,
    modelIds: string[]
  ): Promise<Record<string, Fields>> {
    return this._watched.get(connection)?.widgets.withChildren(modelIds) ?? {};
  }

  /** Another client of the kernel cannot tell which request is which cell. */
  private _tellOfUserCells(kernel: WatchedKernel): void {
    this._notify({ type: 'kernelShown' });
    kernel.requests.changed.connect((_, { type: state, request }) => {
      const { id: messageId, cellId, runId, message } = request;
      const tells = state === 'sent' || state === 'cutOff' || state === 'ended';
      if (tells && cellId && !runId) {
        const code = plainLines(message.content.code);
        const cell = { connection: keyOf(kernel), messageId, cellId, code };
        this._notify({ type: 'userCell', state, ...cell });
      }
    });
  }

  private _kernel(connection: string): WatchedKernel {
    const kernel = this._watched.get(connection);
    if (!kernel) {
      throw disconnectError('ended');
    }
    return kernel;
  }

  private _run(runId: string): KernelRun {
    const run = this._runs.get(runId);
    if (!run) {
      throw disconnectError('shutDown');
    }
    return run;
  }

  private _runs = new Map<string, KernelRun>();
  private _watched = new Map<string, WatchedKernel>();
}

function keyOf({ connection }: WatchedKernel): string {
  return connection.clientId + connection.id;
}

export function connected(kernel: WatchedKernel): IConnectedKernel {
  const { id, name, clientId: session } = kernel.connection;
  const { showsCells } = kernel;
  return { id, spec: name, connection: keyOf(kernel), session, showsCells };
}
