import { headAndTail, jsonBytes, largestFitting } from '../core/text';

/** Beside the last page of a text whose hash is held back. */
export const UNSEEN_PART =
  'The sourceHash comes once you have read all of this text as it is now. find with replace needs none.';

/** The first items that fit in `budget` bytes, at least one, and the item after them. */
export function pageOf<T>(
  items: Iterable<T>,
  budget: number,
  sizeOf = (item: T): number => jsonBytes(item) + 1
): { taken: T[]; next?: T } {
  const taken: T[] = [];
  let bytes = 0;
  for (const item of items) {
    bytes += sizeOf(item);
    if (bytes > budget && taken.length) {
      return { taken, next: item };
    }
    taken.push(item);
  }
  return { taken };
}

export function takeFitting<T>(items: Iterable<T>, budget: number): T[] {
  return pageOf(items, budget).taken;
}

/**
 * The start and end of a cell's output, within a length and a size.
 * `base` is the output's own offset in `read_cell`, or absent with no cell.
 */
export function shortenOutput(
  output: string,
  maxLength: number,
  maxBytes: number,
  base?: number
): { text: string; nextOffset?: number } {
  let nextOffset: number | undefined;
  const cut = (length: number): string => {
    nextOffset = undefined;
    return headAndTail(output, length, offset => {
      nextOffset = (base ?? 0) + offset;
      return base === undefined
        ? 'run_code can print a slice'
        : `read_cell offset=${nextOffset}`;
    });
  };
  const text = cut(
    largestFitting(maxLength, length => jsonBytes(cut(length)) <= maxBytes)
  );
  return { text, nextOffset };
}
