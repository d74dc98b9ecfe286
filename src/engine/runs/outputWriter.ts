import { ignore, messageOf } from '../core/errors';
import type { Document } from '../documents/document';
import type { INotebook, INotebookPlan } from '../notebooks/notebook';
import { accessOf } from '../notebooks/notebook';
import type { Notebooks } from '../notebooks/notebooks';
import type { IExecution } from '../ports/documents';

/** Quick cells share one save; a slow run still saves as it goes. */
const SAVE_AFTER_MS = 1000;

export interface ICellOutputs {
  cellId: string;
  /** The source that ran. */
  source: string;
  execution: IExecution;
}

export interface IStored {
  saved: boolean;
  /** Why something was not stored. */
  note?: string;
}

interface IWaiting extends ICellOutputs {
  /** A later cell updated a display; that is void once the cell has run again. */
  isUpdate: boolean;
}

/**
 * Stores the outputs of cells that no window ran, a few at a time. By then the
 * notebook may be a rewritten file, or open in a window.
 */
export class OutputWriter {
  constructor(
    private _notebooks: Notebooks,
    private _document: Document
  ) {}

  put(cell: ICellOutputs): void {
    const isUpdate = this._closed || this._placed.has(cell.cellId);
    this._waiting.set(cell.cellId, { ...cell, isUpdate });
    this._timer ??= setTimeout(() => void this._flush(), SAVE_AFTER_MS);
  }

  /** Saves what is left. */
  async close(): Promise<IStored> {
    await this._flush();
    this._closed = true;
    if (this._waiting.size) {
      return { saved: false, note: `Outputs were not saved. ${this._failure}` };
    }
    if (this._unplaced.size) {
      const { ids } = this._document;
      const cells = [...this._unplaced].map(id => ids.shorten(id)).join(', ');
      const note = `These cells changed during the run, so their outputs were not stored: ${cells}.`;
      return { saved: false, note };
    }
    return { saved: this._saved };
  }

  private _flush(): Promise<void> {
    clearTimeout(this._timer);
    this._timer = undefined;
    return (this._flushing = this._flushing.then(() => this._store()));
  }

  private async _store(): Promise<void> {
    const cells = [...this._waiting.values()];
    if (cells.length === 0) {
      return;
    }
    const store = (): ReturnType<Notebooks['change']> =>
      this._notebooks.change(this._document, live => planOutputs(live, cells));
    try {
      // A conflict means that the file changed just then, so look again.
      const { plan, saved } =
        (await store().catch(ignore('CONFLICT'))) ?? (await store());
      this._saved &&= saved;
      plan.executions?.forEach(({ id }) => this._placed.add(id));
      for (const cell of cells) {
        if (this._waiting.get(cell.cellId) === cell) {
          this._waiting.delete(cell.cellId);
        }
        if (!this._placed.has(cell.cellId)) {
          this._unplaced.add(cell.cellId);
        }
      }
    } catch (error) {
      // They stay waiting, and the next save takes them too.
      this._failure = messageOf(error);
    }
  }

  private _closed = false;
  private _failure = '';
  private _flushing = Promise.resolve();
  private _placed = new Set<string>();
  private _saved = true;
  private _timer?: ReturnType<typeof setTimeout>;
  private _unplaced = new Set<string>();
  private _waiting = new Map<string, IWaiting>();
}

/** Outputs go only to the cell that made them, and only while it has the source that ran. */
function planOutputs(notebook: INotebook, outputs: IWaiting[]): INotebookPlan {
  const byId = new Map(outputs.map(each => [each.cellId, each]));
  const executions = notebook.cells.flatMap((cell, index) => {
    const made = byId.get(cell.id);
    const fits =
      made &&
      cell.type === 'code' &&
      cell.source === made.source &&
      accessOf(notebook, cell) === 'write' &&
      (!made.isUpdate || cell.executionCount === made.execution.executionCount);
    return fits ? { id: cell.id, index, execution: made.execution } : [];
  });
  return { executions };
}
