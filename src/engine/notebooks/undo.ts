import type { Activity } from '../activity/activity';
import type { IMark } from '../activity/activityState';
import type { IChange } from '../activity/change';
import { KeyedQueue } from '../core/async';
import type { Document } from '../documents/document';
import type { INotebook } from './notebook';
import { runStateOf } from './notebook';
import type { Notebooks } from './notebooks';
import { planUndo } from './planUndo';
import type { Saves } from './saves';

/** Takes back agents' changes, for the owner. */
export class Undo {
  constructor(
    private _notebooks: Notebooks,
    private _saves: Saves,
    private _activity: Activity
  ) {}

  /** Gives the index of each cell that was left alone to keep the user's own work. */
  undo(document: Document, callIds: string[]): Promise<number[]> {
    // A second click must find the first one's changes gone from the log.
    return this._turns.run(document, () => this._undo(document, callIds));
  }

  private async _undo(
    document: Document,
    callIds: string[]
  ): Promise<number[]> {
    const activity = this._activity;
    const entries = activity
      .undoable(document.path)
      .filter(({ id }) => callIds.includes(id));
    const done = entries.flatMap(entry => entry.changes ?? []);
    const touched = new Set(done.map(({ id }) => id));
    const made = await this._notebooks.change(
      document,
      live =>
        planUndo(
          live.cells,
          done,
          id => !!runStateOf(live, id),
          id => !!activity.cell(document.path, id).ranByUser
        ),
      live => live.cells.filter(cell => touched.has(cell.id))
    );
    const { plan, notebook } = made;
    const { path } = document;
    const kept = new Set(plan.keptCellIds);
    for (const { id, changes = [] } of entries) {
      activity.updateCall(id, { changes: changes.filter(c => kept.has(c.id)) });
    }
    this._remark(
      notebook,
      [...touched].filter(id => !kept.has(id))
    );
    if (
      !activity.undoable(path).length &&
      !activity.notebook(path).outlivedLog
    ) {
      activity.updateNotebook(path, { changedBy: [] });
    }
    if (plan.changes.length) {
      await this._saves.afterChange(document, made);
    }
    const indexes = new Map(notebook.cells.map(({ id }, index) => [id, index]));
    return [...kept].map(id => indexes.get(id) ?? -1).sort((a, b) => a - b);
  }

  /** A cell keeps its mark for as long as another call's change to it is in place. */
  private _remark(notebook: INotebook, ids: string[]): void {
    const activity = this._activity;
    const { path } = notebook.document;
    const left = activity.undoable(path);
    for (const id of ids.filter(id => activity.cell(path, id).mark)) {
      const isOfCell = (change: IChange): boolean => change.id === id;
      const latest = left.findLast(entry => entry.changes?.some(isOfCell));
      const changes = latest && left.flatMap(e => e.changes!.filter(isOfCell));
      const mark = changes && markOf(notebook, id, latest.agent, changes);
      activity.updateCell(path, id, { mark });
    }
  }

  private _turns = new KeyedQueue<Document>();
}

/** The mark of a cell as it is now, which differs from how it would be without `changes`. */
function markOf(
  { cells }: INotebook,
  id: string,
  agent: string,
  changes: IChange[]
): IMark | undefined {
  const index = cells.findIndex(cell => cell.id === id);
  if (index < 0) {
    return undefined;
  }
  const undone = planUndo(cells, changes, () => false).changes.at(-1);
  const before = undone ? undone.after : changes[0].before;
  const after = { index, cell: cells[index].toJSON() };
  return { agent, edit: { id, before, after } };
}
