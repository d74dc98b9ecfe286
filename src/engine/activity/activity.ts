import { LIMITS } from '../core/limits';
import type {
  ICellActivity,
  ILogEntry,
  IMark,
  INotebookActivity
} from './activityState';
import { ActivityState } from './activityState';
import type { IChange } from './change';
import { sourceOf } from './change';

/** The engine's own `ActivityState`, with the ways in which it changes. */
export class Activity extends ActivityState {
  addCall(entry: ILogEntry): void {
    this.apply({ type: 'addCall', entry });
    const { log } = this;
    if (log.length > LIMITS.loggedCalls) {
      // Reads go first, so that they do not push out what can be undone.
      const older = log.slice(0, LIMITS.loggedCalls * 0.9);
      const { id, path, changes } =
        older.find(old => old.outcome && !old.changes?.length) ?? log[0];
      this.apply({ type: 'dropCall', id });
      if (changes?.length && path) {
        this.updateNotebook(path, { outlivedLog: true });
      }
    }
  }

  updateCall(id: string, fields: Partial<ILogEntry>): void {
    this.apply({ type: 'updateCall', id, fields });
  }

  updateNotebook(path: string, fields: Partial<INotebookActivity>): void {
    const notebook = { ...this.notebook(path), ...fields };
    this.apply({ type: 'setNotebook', path, notebook });
  }

  updateCell(path: string, id: string, fields: ICellActivity): void {
    const cell = { ...this.cell(path, id), ...fields };
    this.apply({ type: 'setCell', path, id, cell });
  }

  recordEdit(
    path: string,
    { id: callId, agent }: { id: string; agent: string },
    changes: readonly IChange[]
  ): void {
    if (changes.length === 0) {
      return;
    }
    const last = this.undoable(path).at(-1)?.changeNumber ?? 0;
    this.updateCall(callId, {
      changes,
      changeNumber: last + 1,
      cellId: changes.findLast(change => change.after)?.id
    });
    for (const change of changes) {
      const { id, after } = change;
      if (after) {
        const edit = joined(this.cell(path, id).mark?.edit, change);
        this.updateCell(path, id, { mark: { agent, edit } });
      } else {
        this.apply({ type: 'setCell', path, id });
      }
    }
    const changedBy = [...new Set([...this.notebook(path).changedBy, agent])];
    this.updateNotebook(path, { changedBy });
  }

  /** The kernel has begun a cell, with the source that has this hash. No `agent`: for the user. */
  recordRun(path: string, id: string, ranHash: string, agent?: string): void {
    const mark: IMark | undefined = agent
      ? { ...this.cell(path, id).mark, agent, ran: true }
      : undefined;
    const running = agent ? { agent, startedAt: Date.now() } : undefined;
    this.updateCell(path, id, { mark, ranHash, ranByUser: !agent, running });
    this.updateNotebook(path, { lastRun: { cellId: id, status: 'running' } });
  }

  recordOutcome(path: string, id: string, status: string): void {
    this.updateCell(path, id, { running: undefined });
    this.updateNotebook(path, { lastRun: { cellId: id, status } });
  }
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
