import type * as nbformat from '@jupyterlab/nbformat';

import type { Side } from '../../documents/follower';
import { ACCESS_KEY, accessIn, stricter } from '../../guardrails/access';
import type { IIdentifiedCell, INotebookContent } from '../../ports/documents';
import { withMetadata } from '../cell';
import { mergeOrder } from './cellOrder';
import { KERNEL_KEYS, sameText } from './cellParts';
import { likeness, wordsOf } from './matchCells';
import { mergeCell, mergeMetadata } from './mergeCell';

/** A new cell that is this much like a restricted one that has gone may be that cell. */
const LEAST_LIKENESS = 0.25;

export interface IMergeOptions {
  /** The user's answer to the conflict with their version of a cell. */
  choiceFor?: (id: string, theirs?: nbformat.ICell) => Side | undefined;
  /** These keep their outputs. */
  running?: ReadonlySet<string>;
  mayLoosen?: boolean;
}

export interface IMerged {
  merged: INotebookContent;
  /** Cells left as ours, with their version, which is absent if they deleted it. */
  conflicts: { id: string; theirs?: nbformat.ICell }[];
  /** The base of the next merge: theirs, less the changes that conflict. */
  base: INotebookContent;
}

/** Three-way merge of an open notebook with its file. A cell has one id in all three. */
export function mergeNotebooks(
  base: INotebookContent,
  ours: INotebookContent,
  theirs: INotebookContent,
  { choiceFor, running, mayLoosen }: IMergeOptions = {}
): IMerged {
  const [was, mine, its] = [base, ours, theirs].map(
    ({ cells }) => new Map(cells.map(({ id, cell }) => [id, cell]))
  );
  const cells = new Map<string, nbformat.ICell>();
  const conflicts: IMerged['conflicts'] = [];
  for (const [id, own] of mine) {
    const [old, given] = [was.get(id), its.get(id)];
    const choice = choiceFor?.(id, given);
    const options = { choice, isRunning: running?.has(id), mayLoosen };
    if (!given && old && (sameText(old, own) || choice === 'theirs')) {
      continue;
    }
    const cell = given
      ? mergeCell(old ?? emptyLike(own), own, given, options)
      : (!old || choice) && own;
    cells.set(id, cell || own);
    if (!cell) {
      conflicts.push({ id, theirs: given });
    }
  }
  const gone = [...mine].flatMap(([id, cell]) =>
    was.has(id) && !its.has(id) ? cell : []
  );
  const restricted = mayLoosen ? [] : gone.filter(c => levelOf(c) !== 'write');
  for (const [id, given] of its) {
    const old = was.get(id);
    // A cell that we deleted comes back if they changed its text.
    if (!mine.has(id) && !(old && sameText(old, given))) {
      cells.set(id, withLevelOf(restricted, given));
    }
  }
  const order = mergeOrder(
    [...was.keys()],
    [...mine.keys()],
    [...its.keys()],
    new Set(cells.keys())
  );
  // JupyterLab would put these back at once.
  const kept = Object.entries(ours.metadata).filter(([key]) =>
    KERNEL_KEYS.includes(key)
  );
  const metadata = {
    ...Object.fromEntries(kept.filter(([key]) => key !== 'widgets')),
    ...mergeMetadata(base.metadata, ours.metadata, theirs.metadata, mayLoosen)
  };
  return {
    merged: {
      cells: order.map(id => ({ id, cell: cells.get(id)! })),
      metadata
    },
    conflicts,
    base: { ...theirs, cells: nextBase(base, theirs, conflicts) }
  };
}

function nextBase(
  base: INotebookContent,
  theirs: INotebookContent,
  conflicts: IMerged['conflicts']
): IIdentifiedCell[] {
  const cells = [...theirs.cells];
  for (const { id } of conflicts) {
    const [from, at] = [base.cells, cells].map(list =>
      list.findIndex(each => each.id === id)
    );
    const old = from < 0 ? [] : [base.cells[from]];
    cells.splice(at < 0 ? from : at, at < 0 ? 0 : 1, ...old);
  }
  return cells;
}

/** The base of a cell that both sides added. */
function emptyLike({ cell_type }: nbformat.ICell): nbformat.ICell {
  return { cell_type, source: '', metadata: {} };
}

function levelOf(cell: nbformat.ICell): ReturnType<typeof accessIn> {
  return accessIn(cell.metadata?.[ACCESS_KEY]);
}

/** A program that writes a restricted cell anew, under another id, does not lift its level. */
function withLevelOf(
  restricted: nbformat.ICell[],
  cell: nbformat.ICell
): nbformat.ICell {
  const access = restricted
    .filter(each => likeness(wordsOf(each), wordsOf(cell)) >= LEAST_LIKENESS)
    .map(levelOf)
    .reduce(stricter, levelOf(cell));
  return access === levelOf(cell)
    ? cell
    : withMetadata(cell, ACCESS_KEY, { access });
}
