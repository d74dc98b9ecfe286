import type { IChange } from './change';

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
  readonly marks = new Map<string, IMark>();
  /** Agents that have changed the notebook since the user dismissed the band. */
  readonly changedBy = new Set<string>();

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
    } else {
      this.marks.delete(cellId);
    }
    this._announce();
  }

  end(run: ICellRun): void {
    const others = this.runsOf(run.cellId).filter(other => other !== run);
    if (others.length) {
      this._runs.set(run.cellId, others);
    } else {
      this._runs.delete(run.cellId);
    }
    this._announce();
  }

  markEdited(agent: string, changes: readonly IChange[]): void {
    for (const change of changes) {
      const earlier = this.marks.get(change.id)?.edit ?? change;
      if (change.after) {
        const edit = { ...change, before: earlier.before };
        this.marks.set(change.id, { agent, edit });
      } else {
        this.marks.delete(change.id);
        this.ranHashes.delete(change.id);
      }
    }
    this.changedBy.add(agent);
    this._announce();
  }

  clearMark(cellId: string): void {
    if (this.marks.delete(cellId)) {
      this._announce();
    }
  }

  dismissBand(): void {
    this.changedBy.clear();
    this._announce();
  }

  private _runs = new Map<string, ICellRun[]>();
}
