import type * as nbformat from '@jupyterlab/nbformat';

import type { IChange } from '../activity/change';
import { sourceOf } from '../activity/change';
import type { ICell } from './cell';
import { JsonCell, tagsOf, withMetadata } from './cell';
import { applyChange, Draft } from './draft';
import { undoneText } from './undoneText';

/** Takes back one change. False if that would lose the user's work. */
type Step = (draft: Draft, moves: boolean) => boolean;

export interface IUndoPlan {
  changes: IChange[];
  /** Cells left as they are: the user has changed them since, or they run. */
  keptCellIds: string[];
}

/**
 * The changes that take `done` back and leave the user's own edits in place.
 * All of a cell's changes are taken back, or none.
 */
export function planUndo(
  cells: readonly ICell[],
  done: readonly IChange[],
  isBusy: (id: string) => boolean,
  userRan: (id: string) => boolean = () => false
): IUndoPlan {
  const histories = new Map<string, IChange[]>();
  for (const change of done) {
    histories.set(change.id, [...(histories.get(change.id) ?? []), change]);
  }
  const live = new Map(cells.map(cell => [cell.id, cell]));
  const steps = new Map<IChange, Step>();
  const keptCellIds: string[] = [];
  for (const [id, changes] of histories) {
    const planned = !isBusy(id) && stepsFor(live.get(id), changes, userRan(id));
    if (planned) {
      planned.forEach((step, index) => steps.set(changes[index], step));
    } else {
      keptCellIds.push(id);
    }
  }
  const draft = new Draft(cells);
  const moves = !isInFormerOrder(cells, done);
  done.toReversed().forEach(change => steps.get(change)?.(draft, moves));
  return { changes: draft.changes, keptCellIds };
}

/** Whether `done` could be done again. To move cells back then would shuffle them. */
function isInFormerOrder(
  cells: readonly ICell[],
  done: readonly IChange[]
): boolean {
  const redone = [...cells];
  return done.every(change => {
    const { id, before, previousId } = change;
    const fits = before
      ? redone[before.index]?.id === id &&
        redone[before.index - 1]?.id === previousId
      : !redone.some(cell => cell.id === id);
    applyChange(redone, change);
    return fits;
  });
}

/** A step for each of one cell's changes, if all work on a copy of the cell. */
function stepsFor(
  cell: ICell | undefined,
  changes: readonly IChange[],
  userRan: boolean
): Step[] | undefined {
  const last = changes.at(-1)!;
  if (!cell && last.after) {
    // An added cell that has gone needs no undoing.
    return changes[0].before ? undefined : [];
  }
  const text = undoneText(cell?.source ?? sourceOf(last.before!.cell), changes);
  if (text === undefined) {
    return undefined;
  }
  // The text goes back with the first change to it, which has its old outputs.
  const first = changes.find(
    ({ before, after }) =>
      before && after && sourceOf(before.cell) !== sourceOf(after.cell)
  );
  const steps = changes.map(
    (change): Step =>
      (draft, moves) =>
        undo(draft, change, change === first ? text : undefined, userRan, moves)
  );
  const trial = new Draft(cell ? [cell] : []);
  return steps.toReversed().every(step => step(trial, false))
    ? steps
    : undefined;
}

/** `text`: the cell's new text, if any. `userRan`: its last run was the user's. */
function undo(
  draft: Draft,
  change: IChange,
  text: string | undefined,
  userRan: boolean,
  moves: boolean
): boolean {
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
  const source = text ?? current;
  const cell = draft.cells[index];
  const hasUsersOutputs = userRan && cell.outputs.length > 0;
  const wouldLoseWork =
    before.cell.cell_type !== after.cell.cell_type &&
    (cell.type !== after.cell.cell_type ||
      hasUsersOutputs ||
      (before.cell.cell_type === 'code' &&
        Object.keys(cell.attachments ?? {}).length > 0));
  if (wouldLoseWork) {
    return false;
  }
  const gap =
    moves && before.index !== after.index ? formerGap(draft, change) : index;
  draft.replace(
    index,
    json => restored(json, before.cell, after.cell, source, hasUsersOutputs),
    gap > index ? gap - 1 : gap
  );
  return true;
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
