import type { CodeCell } from '@jupyterlab/cells';
import type * as nbformat from '@jupyterlab/nbformat';
import type {
  INotebookCellExecutor,
  KernelError,
  NotebookPanel
} from '@jupyterlab/notebook';
import { PromiseDelegate } from '@lumino/coreutils';

import { ToolError } from '../../../engine/core/errors';
import type { ICell } from '../../../engine/notebooks/cell';
import type { IExecution } from '../../../engine/notebooks/notebook';
import type { OpenNotebook } from '../documents/openNotebook';
import { FloodGuard } from './floodGuard';
import { lossError } from '../../../engine/kernels/disconnectReasons';
import type { ISent, IStep, Outcome } from '../../../engine/runs/run';
import { stillRunnable } from '../../../engine/runs/assertRunnable';
import type { WatchedKernel } from '../../../engine/kernels/watchedKernel';

/** A cell that the user can see. JupyterLab's own executor runs it. */
export class ShownStep implements IStep {
  constructor(
    private _executor: INotebookCellExecutor,
    private _notebook: OpenNotebook,
    cell: ICell,
    readonly mayFail: boolean
  ) {
    this.cellId = cell.id;
    this.source = cell.source;
  }

  readonly cellId: string;
  readonly source: string;

  send(kernel: WatchedKernel): ISent {
    const notebook = this._notebook;
    const { panel } = notebook;
    if (!panel || panel.sessionContext.hasNoKernel) {
      throw lossError(panel ? 'shutDown' : 'closed');
    }
    const { cell, index } = stillRunnable(notebook, this.cellId, this.source);
    assertNotPrompting(kernel);
    const widget = panel.content.widgets[index] as CodeCell;
    const { outputs, executionCount } = cell;
    this._former = { outputs, executionCount, trusted: widget.model.trusted };
    const executed = this._executor.runCell({
      cell: widget,
      notebook: notebook.context.model,
      notebookConfig: panel.content.notebookConfig,
      sessionContext: panel.sessionContext,
      onCellExecuted: () => undefined,
      onCellExecutionScheduled: () => undefined
    });
    const { future } = widget.outputArea;
    let settled = false;
    // Outputs may yet come from a request that is still open, ours or the user's.
    this._isOver = () =>
      !widget.isDisposed &&
      widget.outputArea.future === future &&
      (settled || !!future?.isDisposed);
    const guard = new FloodGuard(widget.model.outputs, future);
    let last: nbformat.IOutput[] = [];
    const current = (): nbformat.IOutput[] =>
      (last = widget.isDisposed ? last : guard.outputs);
    // JupyterLab keeps waiting for a deleted cell, in case that is undone.
    const deleted = new PromiseDelegate<boolean>();
    const onDeleted = (): void => deleted.resolve(false);
    widget.disposed.connect(onDeleted);
    return {
      outcome: Promise.race([executed, deleted.promise])
        .finally(() => {
          settled = true;
          widget.disposed.disconnect(onDeleted);
        })
        .then(ran => (ran ? OK : takenOver(widget, panel)), failed),
      outputs: current,
      cancel: () => widget.isDisposed || future?.dispose()
    };
  }

  /** The executor clears a cell as it queues it. One that never ran gets that back. */
  finish(ran: boolean): void {
    const notebook = this._notebook;
    if (!ran && this._former && this._isOver()) {
      const index = notebook.cells.findIndex(({ id }) => id === this.cellId);
      if (index >= 0 && notebook.cells[index].outputs.length === 0) {
        notebook.setExecution(index, this._former);
      }
    }
    this._former = undefined;
  }

  private _former?: IExecution;
  private _isOver = (): boolean => false;
}

const OK: Outcome = { status: 'ok' };

function failed(error: Partial<KernelError>): Outcome {
  if (!('errorName' in error)) {
    throw error as Error;
  }
  const { errorName, errorValue = '' } = error;
  // A reply that is not an error, and so has no name, is the kernel's abort.
  return errorName === undefined
    ? { status: 'aborted' }
    : { status: 'error', errorName, errorValue };
}

function takenOver(widget: CodeCell, panel: NotebookPanel): never {
  if (panel.isDisposed) {
    throw lossError('closed');
  }
  const what = widget.isDisposed ? 'deleted or moved' : 'ran or cleared';
  throw new ToolError(
    'ABORTED',
    `The user ${what} the cell during the run. The kernel may still be running it; interrupt_kernel stops it.`
  );
}

/** The executor would open a dialog for this. */
function assertNotPrompting(kernel: WatchedKernel): void {
  if (kernel.requests.open.some(request => request.prompt !== undefined)) {
    throw new ToolError(
      'KERNEL_UNAVAILABLE',
      'The kernel is waiting for the user to answer input() in a cell. Ask them to, or call interrupt_kernel.'
    );
  }
  kernel.connection.removeInputGuard();
}
