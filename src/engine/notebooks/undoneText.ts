import type { IChange } from '../activity/change';
import { sourceOf } from '../activity/change';
import { mergeText } from '../core/mergeText';

interface IRewrite {
  old: string;
  edited: string;
}

/** A cell's text less all of `changes`, or `undefined` if any must stay. */
export function undoneText(
  current: string,
  changes: readonly IChange[]
): string | undefined {
  const rewrites = rewritesIn(changes);
  const undo = (start: string): string | undefined =>
    rewrites.reduceRight<string | undefined>(
      (text, { old, edited }) =>
        text === undefined ? undefined : mergeText(edited, text, old),
      start
    );
  const text = undo(current);
  // If the changes can be found in the result too, it is unclear which were the agent's.
  return text !== undefined && (undo(text) ?? text) === text ? text : undefined;
}

/** Changes with no edit of the user's between them count as one. */
function rewritesIn(changes: readonly IChange[]): IRewrite[] {
  const rewrites: IRewrite[] = [];
  for (const { before, after } of changes) {
    if (before && after) {
      const [old, edited] = [sourceOf(before.cell), sourceOf(after.cell)];
      const last = rewrites.at(-1);
      if (last?.edited === old) {
        last.edited = edited;
      } else {
        rewrites.push({ old, edited });
      }
    }
  }
  return rewrites;
}
