import type * as nbformat from '@jupyterlab/nbformat';

import { sourceOf } from '../../activity/change';
import type { Fields } from '../../core/errors';
import { mergeText } from '../../core/mergeText';
import type { Side } from '../../documents/follower';
import { ACCESS_KEY, accessIn, stricter } from '../../guardrails/access';
import { plainOutputs, RUN_KEYS, same, sameRun, without } from './cellParts';

export interface ICellMergeOptions {
  /** The user's answer to a conflict in this cell. */
  choice?: Side;
  isRunning?: boolean;
  /** The owner wrote the file, so a level that it lifts is lifted. */
  mayLoosen?: boolean;
}

/** Our cell with their changes, or nothing if both changed the same lines. */
export function mergeCell(
  base: nbformat.ICell,
  ours: nbformat.ICell,
  theirs: nbformat.ICell,
  { choice, isRunning, mayLoosen }: ICellMergeOptions
): nbformat.ICell | undefined {
  const chosen = choice && { ours, theirs }[choice];
  const source =
    mergeText(sourceOf(base), sourceOf(ours), sourceOf(theirs)) ??
    (chosen && sourceOf(chosen));
  if (source === undefined) {
    return undefined;
  }
  const { cell_type } = ours.cell_type === base.cell_type ? theirs : ours;
  const [was, mine, its] = [base, ours, theirs].map(({ metadata }) =>
    without(metadata, RUN_KEYS)
  );
  const metadata = mergeMetadata(was, mine, its, mayLoosen);
  const cell = {
    ...without(ours, ['outputs', 'execution_count', 'attachments']),
    cell_type,
    source,
    metadata
  };
  if (cell_type !== 'code') {
    const attachments = mergeFields(
      base.attachments as Fields,
      ours.attachments as Fields,
      theirs.attachments as Fields
    );
    const any = Object.keys(attachments).length > 0;
    return { ...cell, ...(any && { attachments }) } as nbformat.ICell;
  }
  const takesRun = !isRunning && hasLaterRun(base, ours, theirs);
  // Outputs come with the trust that the server gave them, and with no other.
  const ran = takesRun ? theirs : ours;
  for (const key of RUN_KEYS.filter(key => key in (ran.metadata ?? {}))) {
    metadata[key] = ran.metadata[key];
  }
  return {
    ...cell,
    outputs: takesRun ? plainOutputs(theirs) : (ours.outputs ?? []),
    execution_count: ran.execution_count ?? null
  } as nbformat.ICell;
}

/** Like `mergeFields`, but tags are merged one by one, and no level is loosened. */
export function mergeMetadata(
  base: Fields,
  ours: Fields,
  theirs: Fields,
  mayLoosen = false
): Fields {
  const merged = mergeFields(base, ours, theirs);
  const [was, mine, its] = [base, ours, theirs].map(({ tags }) =>
    Array.isArray(tags) ? (tags as unknown[]) : []
  );
  if (!same(was, mine) && !same(was, its)) {
    merged.tags = [
      ...mine.filter(tag => its.includes(tag) || !was.includes(tag)),
      ...its.filter(tag => !mine.includes(tag) && !was.includes(tag))
    ];
  }
  const [old, own, given] = [base, ours, theirs].map(each =>
    accessIn(each[ACCESS_KEY])
  );
  if (given !== old && !(mayLoosen && own === old)) {
    const strictest = stricter(own, given) === given ? theirs : ours;
    return ACCESS_KEY in strictest
      ? { ...merged, [ACCESS_KEY]: strictest[ACCESS_KEY] }
      : merged;
  }
  return merged;
}

/** Key by key. Where both changed a value, ours stays. */
function mergeFields(
  base: Fields = {},
  ours: Fields = {},
  theirs: Fields = {}
): Fields {
  return Object.fromEntries(
    Object.keys({ ...ours, ...theirs })
      .map(key => [key, (same(base[key], ours[key]) ? theirs : ours)[key]])
      .filter(([, value]) => value !== undefined)
  ) as Fields;
}

/** Where both have new outputs, ours are the start of theirs unless we ran later. */
function hasLaterRun(
  base: nbformat.ICell,
  ours: nbformat.ICell,
  theirs: nbformat.ICell
): boolean {
  if (sameRun(base, theirs) || sameRun(ours, theirs)) {
    return false;
  }
  const count = (cell: nbformat.ICell): number =>
    Number(cell.execution_count ?? 0);
  return sameRun(base, ours) || count(theirs) >= count(ours);
}
