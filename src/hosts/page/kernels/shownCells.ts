import type { ILabStatus } from '@jupyterlab/application';
import type { CodeCell } from '@jupyterlab/cells';
import type * as nbformat from '@jupyterlab/nbformat';
import type {
  INotebookCellExecutor,
  KernelError,
  NotebookPanel
} from '@jupyterlab/notebook';
import { PromiseDelegate } from '@lumino/coreutils';

import { ToolError } from '../../../engine/core/errors';
import { ACCESS_KEY, accessIn } from '../../../engine/guardrails/access';
import { disconnectError } from '../../../engine/kernels/disconnectReasons';
import type { ISent, Outcome } from '../../../engine/kernels/sent';
import type { IShownCells } from '../../../engine/kernels/watchedKernel';
import type { OpenNotebook } from '../documents/openNotebook';
import { FloodGuard } from './floodGuard';

/** The tab's icon would flip twice a cell, which takes longer than a quick one. */
const STAY_BUSY_MS = 50;

/** Runs the cells that the user can see, with JupyterLab's own executor. */
export class ShownCells implements IShownCells {
  constructor(
    private _notebook: OpenNotebook,
    private _executor: INotebookCellExecutor,
    private _status: ILabStatus | null
  ) {}

  idOf(nativeCellId: string): string | undefined {
    return this._notebook.idOf(nativeCellId);
  }

  send(cellId: string, source: string): ISent | undefined {
    const notebook = this._notebook;
    const { panel } = notebook;
    if (!panel || panel.sessionContext.hasNoKernel) {
      throw disconnectError(panel ? 'shutDown' : 'closed');
    }
    const cell = notebook.cell(cellId);
    const isWritable = accessIn(cell?.metadata(ACCESS_KEY)) === 'write';
    if (
      cell?.source !== source ||
      cell.shared.cell_type !== 'code' ||
      !isWritable
    ) {
      return undefined;
    }
    const index = notebook.indexOf(cellId);
    const widget = panel.content.widgets[index] as CodeCell;
    const { executionCount, trusted } = widget.model;
    const former = {
      outputs: widget.model.outputs.toJSON(),
      executionCount,
      trusted
    };
    const busy = this._status?.setBusy();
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
    const isOver = (): boolean =>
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
          setTimeout(() => busy?.dispose(), STAY_BUSY_MS);
          widget.disposed.disconnect(onDeleted);
        })
        .then(ran => (ran ? OK : takenOver(widget, panel)), failed),
      outputs: current,
      cancel: () => widget.isDisposed || future?.dispose(),
      // The executor clears a cell as it queues it. One that never ran gets that back.
      skipped: () => {
        if (isOver() && widget.model.outputs.length === 0) {
          notebook.setExecution(notebook.indexOf(cellId), former);
        }
      }
    };
  }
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
    throw disconnectError('closed');
  }
  const what = widget.isDisposed ? 'deleted or moved' : 'ran or cleared';
  throw new ToolError(
    'ABORTED',
    `The user ${what} the cell during the run. The kernel may still be running it; interrupt_kernel stops it.`
  );
}
