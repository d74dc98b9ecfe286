import type { ISignal } from '@lumino/signaling';
import { Signal } from '@lumino/signaling';

import { plainLines } from '../../engine/core/lineEnds';
import { hashText } from '../../engine/core/text';
import type { WatchedKernel } from '../../engine/kernels/watchedKernel';
import type {
  IExecution,
  IUserRun,
  RunState
} from '../../engine/ports/documents';
import type { ModelCell } from './modelCell';

/** Records the user's runs in an open notebook from the time it loads, for the engine to take. */
export class UserRuns {
  constructor(
    private _cell: (id: string) => ModelCell | undefined,
    private _onSent: (cellId: string, byAgent: boolean) => void
  ) {}

  get changed(): ISignal<this, void> {
    return this._changed;
  }

  get busy(): Record<string, RunState> {
    const open = this._kernel?.requests.open ?? [];
    // Of two runs of one cell, the earlier is the one that may be running.
    return Object.fromEntries(
      open
        .toReversed()
        .flatMap(({ cellId, runId, executed }) =>
          cellId && !runId ? [[cellId, executed ? 'running' : 'queued']] : []
        )
    );
  }

  /** Whether outputs that the engine has recorded may replace the cell's. */
  yieldsTo(cellId: string, execution: IExecution): boolean {
    return this._kernel?.yieldsTo(cellId, execution) ?? true;
  }

  follow(kernel: WatchedKernel): void {
    this._kernel = kernel;
    kernel.requests.changed.connect((_, { type, request }) => {
      if (type === 'sent' && request.cellId) {
        this._onSent(request.cellId, !!request.runId);
      }
      const cell = request.executed && this._cell(request.cellId ?? '');
      if (!cell || (type !== 'began' && type !== 'ended')) {
        return;
      }
      const earlier = this._untaken.get(cell);
      this._untaken.delete(cell);
      if (!request.runId) {
        this._untaken.set(cell, {
          kernelId: kernel.connection.id,
          hash: hashText(plainLines(request.message.content.code)),
          isNew: type === 'began' || !!earlier?.isNew,
          status: type === 'began' ? 'running' : request.status!
        });
        this._changed.emit();
      }
    });
  }

  /** The last run of each cell since this was last called, oldest first. */
  take(): IUserRun[] {
    const runs = [...this._untaken].map(([{ id }, run]) => ({
      ...run,
      cellId: id
    }));
    this._untaken.clear();
    return runs;
  }

  private _changed = new Signal<this, void>(this);
  private _kernel?: WatchedKernel;
  private _untaken = new Map<ModelCell, Omit<IUserRun, 'cellId'>>();
}
