import { messageOf } from '../core/errors';
import type { ICellOutputs, RunOutputs } from './runOutputs';

/** Quick cells share one save; a slow run still saves as it goes. */
const SAVE_AFTER_MS = 1000;

/** Saves the outputs of a closed notebook's run, a few cells at a time. */
export class OutputWriter {
  constructor(
    private _outputs: RunOutputs,
    private _path: () => string
  ) {
    window.addEventListener('beforeunload', this._warn);
  }

  put(cell: ICellOutputs): void {
    this._waiting.set(cell.cellId, { ...cell, isUpdate: this._closed });
    this._timer ??= window.setTimeout(() => void this._flush(), SAVE_AFTER_MS);
  }

  /** Saves what is left. `note` says why, if something was not stored. */
  async close(): Promise<{ saved: boolean; note?: string }> {
    await this._flush();
    this._closed = true;
    window.removeEventListener('beforeunload', this._warn);
    if (this._waiting.size) {
      return { saved: false, note: `Outputs were not saved. ${this._failure}` };
    }
    if (this._unplaced.size) {
      const cells = [...this._unplaced].join(', ');
      const note = `These cells changed during the run, so their outputs were not stored: ${cells}.`;
      return { saved: false, note };
    }
    return { saved: this._stored };
  }

  private _flush(): Promise<void> {
    clearTimeout(this._timer);
    this._timer = undefined;
    return (this._flushing = this._flushing.then(() => this._deliver()));
  }

  private async _deliver(): Promise<void> {
    const cells = [...this._waiting.values()];
    if (cells.length === 0) {
      return;
    }
    try {
      const { placed, saved } = await this._outputs.deliver(
        this._path(),
        cells
      );
      this._stored &&= saved;
      const taken = new Set(placed);
      for (const cell of cells) {
        if (this._waiting.get(cell.cellId) === cell) {
          this._waiting.delete(cell.cellId);
        }
        if (!taken.has(cell.cellId)) {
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
  private _stored = true;
  private _timer?: number;
  private _unplaced = new Set<string>();
  private _waiting = new Map<string, ICellOutputs>();
  private _warn = (event: Event): void => event.preventDefault();
}
