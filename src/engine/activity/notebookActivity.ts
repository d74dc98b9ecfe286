import type { ISignal } from '@lumino/signaling';
import { Signal } from '@lumino/signaling';

import type { IChange } from './change';
import { sourceOf } from './change';

export interface ICellRun {
  readonly cellId: string;
  /** Absent for the user's runs. */
  readonly agent?: string;
  /** Absent while the cell is queued. */
  startedAt?: number;
}

/** What an agent last did to a cell, until the user runs or edits it. */
export interface IMark {
  agent: string;
  /** From before the first unseen edit to after the last. */
  edit?: IChange;
  ran?: boolean;
}

/** What goes on in one notebook. None of it is written into the file. */
export class NotebookActivity {
  constructor(private _announce: () => void) {}

  lastRun?: { cellId: string; status: string };
  /** The hash of each cell's source as it last ran. */
  readonly ranHashes = new Map<string, string>();
  /** The cells whose last run in this page was the user's. */
  readonly ranByUser = new Set<string>();
  readonly marks = new Map<string, IMark>();
  /** Agents that have changed the notebook since the user dismissed the band. */
  readonly changedBy = new Set<string>();
  /** Some changes are no longer in the log, and so cannot be undone. */
  outlivedLog = false;

  /** Gives the id of a cell whose run or mark has changed. */
  get cellChanged(): ISignal<this, string> {
    return this._cellChanged;
  }

  /** The runs of one cell that are queued or running. */
  runsOf(cellId: string): ICellRun[] {
    return this._runs.get(cellId) ?? [];
  }

  get busyCellIds(): string[] {
    return [...this._runs.keys()];
  }

  stateOf(cellId: string): 'running' | 'queued' | undefined {
    const runs = this._runs.get(cellId);
    return runs && (runs.some(run => run.startedAt) ? 'running' : 'queued');
  }

  queue(cellId: string, agent?: string): ICellRun {
    const run = { cellId, agent };
    this._runs.set(cellId, [...this.runsOf(cellId), run]);
    this._announce();
    return run;
  }

  /** The kernel has begun the cell, with the source that has this hash. */
  start(cellId: string, hash: string): void {
    const runs = this.runsOf(cellId);
    const agent = runs.find(run => run.agent)?.agent;
    runs.forEach(run => (run.startedAt ??= Date.now()));
    this.ranHashes.set(cellId, hash);
    if (agent) {
      this.marks.set(cellId, { ...this.marks.get(cellId), agent, ran: true });
      this.ranByUser.delete(cellId);
    } else {
      this.ranByUser.add(cellId);
      this.marks.delete(cellId);
    }
    this._announceCell(cellId);
  }

  end(run: ICellRun): void {
    const others = this.runsOf(run.cellId).filter(other => other !== run);
    if (others.length) {
      this._runs.set(run.cellId, others);
    } else {
      this._runs.delete(run.cellId);
    }
    this._announceCell(run.cellId);
  }

  markEdited(agent: string, changes: readonly IChange[]): void {
    for (const change of changes) {
      if (change.after) {
        const edit = joined(this.marks.get(change.id)?.edit, change);
        this.marks.set(change.id, { agent, edit });
      } else {
        this.marks.delete(change.id);
        this.ranHashes.delete(change.id);
      }
      this._cellChanged.emit(change.id);
    }
    this.changedBy.add(agent);
    this._announce();
  }

  clearMark(cellId: string): void {
    if (this.marks.delete(cellId)) {
      this._announceCell(cellId);
    }
  }

  dismissBand(): void {
    this.changedBy.clear();
    this._announce();
  }

  private _announceCell(cellId: string): void {
    this._cellChanged.emit(cellId);
    this._announce();
  }

  private _cellChanged = new Signal<this, string>(this);
  private _runs = new Map<string, ICellRun[]>();
}

/** Two changes to a cell as one, unless the user's edit came between them. */
function joined(earlier: IChange | undefined, later: IChange): IChange {
  const { before } = later;
  if (
    !earlier?.after ||
    !before ||
    sourceOf(earlier.after.cell) !== sourceOf(before.cell)
  ) {
    return later;
  }
  // Cells that came or went above it in between did not move it.
  const shift = before.index - earlier.after.index;
  const first = earlier.before;
  return {
    ...later,
    before: first && { ...first, index: first.index + shift }
  };
}
