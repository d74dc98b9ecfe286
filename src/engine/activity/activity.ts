import type { ISignal } from '@lumino/signaling';
import { Signal } from '@lumino/signaling';

import { LIMITS } from '../core/limits';
import { movedPath, moveKeys } from '../core/paths';
import type { IChange } from './change';
import { NotebookActivity } from './notebookActivity';
import { Proposals } from './proposals';
import type { WebMCPStatus } from '../../hosts/page/webmcp/status';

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
  /** What the call changed in the notebook at `path`, until that is undone. */
  changes?: readonly IChange[];
  /** Orders changes, as a proposal applies later than its call began. */
  changedAt?: number;
}

/** What agents are doing in this page, as plain state for the UI to observe. */
export class Activity {
  /** `scope` tells apart the Jupyters that share an origin. */
  constructor(scope: string) {
    this._pauseKey = `jupyter-webmcp:paused:${scope}`;
    window.addEventListener('storage', event => {
      if (event.key === this._pauseKey) {
        this.announce();
      }
    });
  }

  /** Emitted on every change, often many times in a row. */
  get changed(): ISignal<this, void> {
    return this._changed;
  }

  readonly announce = (): void => this._changed.emit();

  readonly proposals = new Proposals(this.announce);

  webmcp: WebMCPStatus = { state: 'starting' };

  /** Oldest first. */
  get log(): readonly ILogEntry[] {
    return this._log;
  }

  get connectedAgents(): readonly string[] {
    return this._connectedAgents;
  }

  /** Stored, so that it holds in every tab and no reload lifts it. */
  get paused(): boolean {
    return localStorage.getItem(this._pauseKey) !== null;
  }

  set paused(paused: boolean) {
    if (paused) {
      localStorage.setItem(this._pauseKey, 'true');
    } else {
      localStorage.removeItem(this._pauseKey);
    }
    this.announce();
  }

  setConnectedAgents(names: string[]): void {
    this._connectedAgents = names;
    this.announce();
  }

  record(entry: ILogEntry): void {
    this._log.push(entry);
    if (this._log.length > LIMITS.loggedCalls) {
      // Reads go first, so that they do not push out what can be undone.
      const older = this._log.slice(0, LIMITS.loggedCalls * 0.9);
      const index = older.findIndex(old => old.outcome && !old.changes);
      const [dropped] = this._log.splice(Math.max(index, 0), 1);
      if (dropped.changes && dropped.path) {
        this.notebook(dropped.path).outlivedLog = true;
      }
    }
    this.announce();
  }

  /** The logged calls whose changes to this notebook are still in place. */
  undoable(path?: string): ILogEntry[] {
    return this._log.filter(entry => entry.changes && entry.path === path);
  }

  notebook(path: string): NotebookActivity {
    const notebook =
      this._notebooks.get(path) ?? new NotebookActivity(this.announce);
    this._notebooks.set(path, notebook);
    return notebook;
  }

  rename(oldPath: string, newPath: string): void {
    moveKeys(this._notebooks, oldPath, newPath);
    for (const item of [...this._log, ...this.proposals.open]) {
      item.path &&= movedPath(item.path, oldPath, newPath);
    }
    this.announce();
  }

  private _changed = new Signal<this, void>(this);
  private _connectedAgents: string[] = [];
  private _log: ILogEntry[] = [];
  private _notebooks = new Map<string, NotebookActivity>();
  private _pauseKey: string;
}
