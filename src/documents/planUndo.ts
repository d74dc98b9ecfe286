import type * as nbformat from '@jupyterlab/nbformat';
import { applyPatch, structuredPatch } from 'diff';

import type { IChange, IPlacedCell } from '../activity/change';
import { sourceOf } from '../activity/change';
import type { ICell } from './cell';
import { JsonCell, tagsOf, withMetadata } from './cell';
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
  isBusy: (id: string) => boolean,
  userRan: (id: string) => boolean = () => false
): IUndoPlan {
  const draft = new Draft(cells);
  const kept = new Set<string>();
  for (const change of done.toReversed()) {
    if (isBusy(change.id) || !undo(draft, change, userRan(change.id))) {
      kept.add(change.id);
    }
  }
  return { changes: draft.changes, keptCellIds: [...kept] };
}

/** `userRan`: the cell's last run was the user's. */
function undo(draft: Draft, change: IChange, userRan: boolean): boolean {
  const { id, before, after } = change;
  const index = draft.cells.findIndex(cell => cell.id === id);
  if (index < 0) {
    if (before && !after) {
      draft.insert(formerGap(draft, change), id, before.cell);
    }
    return !(before && after);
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
  const cell = draft.cells[index];
  const hasUsersOutputs = userRan && cell.outputs.length > 0;
  const wouldLoseWork =
    before.cell.cell_type !== after.cell.cell_type &&
    (cell.type !== after.cell.cell_type ||
      hasUsersOutputs ||
      (before.cell.cell_type === 'code' &&
        Object.keys(cell.attachments ?? {}).length > 0));
  if (source === false || wouldLoseWork) {
    return false;
  }
  const gap = before.index === after.index ? index : formerGap(draft, change);
  draft.replace(
    index,
    json => restored(json, before.cell, after.cell, source, hasUsersOutputs),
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
  source: string,
  hasUsersOutputs: boolean
): nbformat.ICell {
  const retyped = before.cell_type !== after.cell_type;
  // The old text gets the outputs that belong to it.
  const outputsGoBack =
    current.cell_type === after.cell_type &&
    !hasUsersOutputs &&
    (before.outputs !== after.outputs ||
      (source !== sourceOf(current) && source === sourceOf(before)));
  let cell = current;
  if (retyped || (outputsGoBack && before.cell_type === 'code')) {
    const { metadata, attachments } = current;
    const former = {
      ...before,
      metadata,
      ...(before.cell_type !== 'code' && attachments && { attachments })
    };
    cell = withMetadata(former, 'trusted', before.metadata?.trusted);
  }
  if (before.metadata?.tags !== after.metadata?.tags) {
    const [old, given, now] = [before, after, current].map(each =>
      tagsOf(new JsonCell('', each))
    );
    const tags = [
      ...old.filter(tag => now.includes(tag) || !given.includes(tag)),
      ...now.filter(tag => !old.includes(tag) && !given.includes(tag))
    ];
    cell = withMetadata(cell, 'tags', tags.length ? tags : undefined);
  }
  return { ...cell, source };
}

function formerGap(draft: Draft, { before, previousId }: IChange): number {
  const previous = draft.cells.findIndex(cell => cell.id === previousId);
  return previous >= 0
    ? previous + 1
    : Math.min(before?.index ?? 0, draft.cells.length);
}
