import type * as nbformat from '@jupyterlab/nbformat';

import { sourceOf } from '../../activity/change';
import { digest } from '../../core/text';
import type { Document } from '../../documents/document';
import type {
  IConflict,
  IMergeJob,
  IMergeOutcome,
  IMerger
} from '../../documents/follower';
import type { IHeld } from '../../documents/holders';
import { ACCESS_KEY } from '../../guardrails/access';
import type { INotebookContent } from '../../ports/documents';
import type { IStorage } from '../../ports/storage';
import { levelsIn } from '../levels';
import type { OutputsOf } from '../notebook';
import { runStateOf } from '../notebook';
import { fetchNotebook } from '../notebookFile';
import { StoredNotebook, storesIds } from '../storedNotebook';
import type { IWindowCopy } from '../windowNotebook';
import { matchCells } from './matchCells';
import type { IMerged } from './mergeNotebooks';
import { mergeNotebooks } from './mergeNotebooks';
import { changesTo, metadataChanges, operationsFor } from './planMerge';

type ReadCopy = (
  held: IHeld,
  document: Document,
  outputsOf?: OutputsOf
) => Promise<IWindowCopy | undefined>;

/** Merges a notebook's file into an open copy. */
export class NotebookMerger implements IMerger {
  constructor(
    private _storage: IStorage,
    private _read: ReadCopy
  ) {}

  /** Reading a copy gives its cells their ids. */
  prepare(held: IHeld, document: Document): Promise<unknown> {
    return this._read(held, document);
  }

  async merge(job: IMergeJob): Promise<IMergeOutcome | undefined> {
    const { held, document, stored, stat, choices, writer } = job;
    const json = await fetchNotebook(this._storage, document.path);
    const file = StoredNotebook.load(document, json, stat.last_modified);
    // They hold even if the copy cannot be changed.
    document.storedLevels = levelsIn(file.metadata(ACCESS_KEY), file.cells);
    const copy = await this._read(held, document, ({ cells }) => cells);
    if (!copy) {
      return undefined;
    }
    const base = stored.content as INotebookContent;
    const ours = { cells: identified(copy), metadata: copy.allMetadata };
    const hasIds = storesIds(json.nbformat_minor) && copy.storesIds;
    const cells = matchCells(base.cells, identified(file), hasIds, ours.cells);
    document.ids.remember(
      cells.map(({ id, cell }) => ({
        id: document.ids.register(id),
        source: sourceOf(cell)
      })),
      stat.last_modified
    );
    const running = new Set(
      copy.cells.flatMap(({ id }) =>
        runStateOf(copy, id) === 'running' && !writer ? id : []
      )
    );
    const outcome = mergeNotebooks(
      base,
      ours,
      { cells, metadata: json.metadata ?? {} },
      {
        choiceFor: (id, theirs) => choices.get(keyOf(id, theirs)),
        running,
        mayLoosen: writer === 'user'
      }
    );
    const { merged, conflicts } = outcome;
    const pinned = new Set([...running, copy.typingIn ?? '']);
    const changes = changesTo(copy.cells, merged.cells, pinned);
    const metadata = metadataChanges(ours.metadata, merged.metadata);
    const done = await held.documents.followNotebook(held.open.id, {
      serial: stored.serial,
      stat: conflicts.length ? undefined : stat,
      stored: outcome.base,
      minorVersion: json.nbformat_minor,
      since: copy.version,
      operations: operationsFor(changes, merged.cells),
      metadata
    });
    const changedCopy = changes.length + Object.keys(metadata).length > 0;
    return done
      ? { conflicts: conflictsOf(outcome), changes, changedCopy }
      : undefined;
  }
}

function identified({
  cells
}: StoredNotebook | IWindowCopy): INotebookContent['cells'] {
  return cells.map(cell => ({ id: cell.id, cell: cell.toJSON() }));
}

function keyOf(id: string, theirs?: nbformat.ICell): string {
  return `${id} ${theirs && digest(sourceOf(theirs))}`;
}

function conflictsOf({ merged, conflicts }: IMerged): IConflict[] {
  return conflicts.map(({ id, theirs }) => {
    const index = merged.cells.findIndex(each => each.id === id);
    // The question is about the text alone.
    const { cell_type } = merged.cells[index].cell;
    const [before, after] = [merged.cells[index].cell, theirs].map(
      cell =>
        cell && {
          index,
          cell: { cell_type, metadata: {}, source: sourceOf(cell) }
        }
    );
    return {
      key: keyOf(id, theirs),
      cellId: id,
      change: { id, before, after }
    };
  });
}
