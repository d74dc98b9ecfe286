import type * as nbformat from '@jupyterlab/nbformat';
import { applyPatch, structuredPatch } from 'diff';

import type { IChange, IPlacedCell } from '../activity/change';
import { sourceOf } from '../activity/change';
import type { ICell } from './cell';
import { withMetadata } from './cell';
import { Draft } from './draft';

export interface IUndoPlan {
  changes: IChange[];
  /** Cells left as they are: the user has changed them since, or they run. */
  keptCellIds: string[];
}

/** The changes that take `done` back and leave the user's own edits in place. */
export function planUndo(
  cells: readonly ICell[],
  done: readonly IChange[],
  isBusy: (id: string) => boolean
): IUndoPlan {
  const draft = new Draft(cells);
  const kept = new Set<string>();
  for (const change of done.toReversed()) {
    if (isBusy(change.id) || !undo(draft, change)) {
      kept.add(change.id);
    }
  }
  return { changes: draft.changes, keptCellIds: [...kept] };
}

function undo(draft: Draft, change: IChange): boolean {
  const { id, before, after } = change;
  const index = draft.cells.findIndex(cell => cell.id === id);
  if (index < 0) {
    if (before && !after) {
      draft.insert(formerGap(draft, change), id, before.cell);
    }
    return true;
  }
  if (!after) {
    return true;
  }
  const current = draft.cells[index].source;
  if (!before) {
    const untouched = current === sourceOf(after.cell);
    if (untouched) {
      draft.remove(index);
    }
    return untouched;
  }
  const source = withoutEdit(current, before, after);
  if (source === false) {
    return false;
  }
  const gap = before.index === after.index ? index : formerGap(draft, change);
  draft.replace(
    index,
    cell => restored(cell, before.cell, after.cell, source),
    gap > index ? gap - 1 : gap
  );
  return true;
}

/** `current` less the edit, or `false` where the two overlap. */
function withoutEdit(
  current: string,
  before: IPlacedCell,
  after: IPlacedCell
): string | false {
  const [old, edited] = [sourceOf(before.cell), sourceOf(after.cell)];
  if (current === edited || current === old) {
    return old;
  }
  if (old === edited) {
    return current;
  }
  // With a final line end, a line that the user appended leaves the last as it was.
  const patch = structuredPatch('', '', `${edited}\n`, `${old}\n`, '', '', {
    context: 1
  });
  const merged = applyPatch(`${current}\n`, patch, { fuzzFactor: 1 });
  return merged === false ? false : merged.slice(0, -1);
}

function restored(
  current: nbformat.ICell,
  before: nbformat.ICell,
  after: nbformat.ICell,
  source: string
): nbformat.ICell {
  const outputsGoBack =
    before.cell_type !== after.cell_type ||
    before.outputs !== after.outputs ||
    (source !== sourceOf(current) && source === sourceOf(before));
  let cell = outputsGoBack
    ? withMetadata(
        { ...before, metadata: current.metadata },
        'trusted',
        before.metadata?.trusted
      )
    : current;
  if (before.metadata?.tags !== after.metadata?.tags) {
    cell = withMetadata(cell, 'tags', before.metadata?.tags);
  }
  return { ...cell, source };
}

function formerGap(draft: Draft, { before, previousId }: IChange): number {
  const previous = draft.cells.findIndex(cell => cell.id === previousId);
  return previous >= 0
    ? previous + 1
    : Math.min(before?.index ?? 0, draft.cells.length);
}
