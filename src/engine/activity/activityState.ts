import type { ISignal } from '@lumino/signaling';
import { Signal } from '@lumino/signaling';

import { movedPath, moveKeys } from '../core/paths';
import type { IChange } from './change';

export interface ILogEntry {
  readonly id: string;
  tool: string;
  readonly agent: string;
  readonly startedAt: number;
  path?: string;
  cellId?: string;
  /** The code of `run_code` or the id of a command, shortened. */
  detail?: string;
  /** `success` or an error code; absent while the call is in flight. */
  outcome?: string;
  endedAt?: number;
  /** What the call changed in the notebook at `path`, less what has been undone. */
  changes?: readonly IChange[];
  /** Orders changes, as a proposal applies later than its call began. */
  changeNumber?: number;
}

/** What an agent last did to a cell, until the user runs or edits it. */
export interface IMark {
  agent: string;
  /** From before the first unseen edit to after the last. */
  edit?: IChange;
  ran?: boolean;
}

export interface ICellActivity {
  mark?: IMark;
  /** The hash of its source as it last ran. */
  ranHash?: string;
  ranByUser?: boolean;
  /** An agent is running it. */
  running?: { agent: string; startedAt: number };
}

export interface INotebookActivity {
  /** Agents that have changed it since the user dismissed the band. */
  changedBy: string[];
  /** Some changes are no longer in the log, and so cannot be undone. */
  outlivedLog?: boolean;
  lastRun?: { cellId: string; status: string };
}

/** An edit that waits for the user's decision. */
export interface IProposal {
  /** Later ones have higher ids. */
  id: number;
  /**
   * `typing`: the user is in one of the cells. `review`: reviewEdits is on.
   * `conflict`: the file has changed in lines with unsaved edits.
   */
  kind: 'typing' | 'review' | 'conflict';
  agent: string;
  path: string;
  changes: readonly IChange[];
  /** The call goes on to run the cell. */
  runs?: boolean;
  /** The cell to show it at; absent for an addition to the top. */
  anchorId?: string;
  /** The notebook has changed so that accepting would fail. */
  stale?: boolean;
}

export type ActivityUpdate =
  | { type: 'reset' }
  | { type: 'addCall'; entry: ILogEntry }
  | { type: 'updateCall'; id: string; fields: Partial<ILogEntry> }
  | { type: 'dropCall'; id: string }
  | { type: 'setCell'; path: string; id: string; cell?: ICellActivity }
  | { type: 'setNotebook'; path: string; notebook: INotebookActivity }
  | { type: 'setProposal'; id: number; proposal?: IProposal }
  | { type: 'rename'; oldPath: string; newPath: string }
  /** The engine has ended, and with it all that was under way. */
  | { type: 'abandon' };

/**
 * What agents have done, as plain state. The engine and each window have one,
 * and the same updates keep them alike. None of it is written into a file.
 */
export class ActivityState {
  /** Emitted after each update, often many times in a row. */
  get changed(): ISignal<this, ActivityUpdate> {
    return this._changed;
  }

  /** Oldest first. */
  get log(): ILogEntry[] {
    return [...this._log.values()];
  }

  /** Oldest first. */
  get proposals(): IProposal[] {
    return [...this._proposals.values()];
  }

  /** The logged calls whose changes to this notebook are still in place. */
  undoable(path?: string): ILogEntry[] {
    return this.log
      .filter(entry => entry.changes?.length && entry.path === path)
      .sort((a, b) => (a.changeNumber ?? 0) - (b.changeNumber ?? 0));
  }

  notebook(path: string): INotebookActivity {
    return this._notebooks.get(path) ?? { changedBy: [] };
  }

  cell(path: string, id: string): ICellActivity {
    return this._cells.get(path)?.get(id) ?? {};
  }

  /** The updates that make another state equal to this one. */
  snapshot(): ActivityUpdate[] {
    const updates: ActivityUpdate[] = [{ type: 'reset' }];
    this._log.forEach(entry => updates.push({ type: 'addCall', entry }));
    this._notebooks.forEach((notebook, path) =>
      updates.push({ type: 'setNotebook', path, notebook })
    );
    this._cells.forEach((cells, path) =>
      cells.forEach((cell, id) =>
        updates.push({ type: 'setCell', path, id, cell })
      )
    );
    this._proposals.forEach((proposal, id) =>
      updates.push({ type: 'setProposal', id, proposal })
    );
    return updates;
  }

  apply(update: ActivityUpdate): void {
    this._apply(update);
    this._changed.emit(update);
  }

  private _apply(update: ActivityUpdate): void {
    switch (update.type) {
      case 'reset':
        return [
          this._log,
          this._notebooks,
          this._cells,
          this._proposals
        ].forEach(table => table.clear());
      case 'addCall':
        return put(this._log, update.entry.id, update.entry);
      case 'updateCall': {
        const entry = this._log.get(update.id);
        return put(
          this._log,
          update.id,
          entry && { ...entry, ...update.fields }
        );
      }
      case 'dropCall':
        return put(this._log, update.id, undefined);
      case 'setCell': {
        const cells =
          this._cells.get(update.path) ?? new Map<string, ICellActivity>();
        this._cells.set(update.path, cells);
        return put(cells, update.id, update.cell);
      }
      case 'setNotebook':
        return put(this._notebooks, update.path, update.notebook);
      case 'setProposal':
        return put(this._proposals, update.id, update.proposal);
      case 'rename':
        return this._rename(update.oldPath, update.newPath);
      case 'abandon':
        return this._abandon();
    }
  }

  private _rename(oldPath: string, newPath: string): void {
    const moved = <T extends { path?: string }>(item: T): T => ({
      ...item,
      path: item.path && movedPath(item.path, oldPath, newPath)
    });
    moveKeys(this._notebooks, oldPath, newPath);
    moveKeys(this._cells, oldPath, newPath);
    mapValues(this._log, moved);
    mapValues(this._proposals, moved);
  }

  private _abandon(): void {
    const ended = { outcome: 'SERVER_ERROR', endedAt: Date.now() };
    this._proposals.clear();
    mapValues(this._log, entry =>
      entry.outcome ? entry : { ...entry, ...ended }
    );
    this._cells.forEach(cells =>
      mapValues(cells, cell => ({ ...cell, running: undefined }))
    );
  }

  private _cells = new Map<string, Map<string, ICellActivity>>();
  private _changed = new Signal<this, ActivityUpdate>(this);
  private _log = new Map<string, ILogEntry>();
  private _notebooks = new Map<string, INotebookActivity>();
  private _proposals = new Map<number, IProposal>();
}

function put<K, V>(map: Map<K, V>, key: K, value: V | undefined): void {
  if (value) {
    map.set(key, value);
  } else {
    map.delete(key);
  }
}

function mapValues<K, V>(map: Map<K, V>, change: (value: V) => V): void {
  map.forEach((value, key) => map.set(key, change(value)));
}
