/** These two bound the memory and the time that one comparison takes. */
const MOST_EDITS = 2000;
const MOST_STEPS = 20_000_000;

/** Whether the first `i` lines become the first `j` in at most `edits` edits. */
type Reaches = (i: number, j: number, edits: number) => boolean;

/**
 * The lines that every shortest diff keeps, each as its index in `from` and in
 * `to`. `undefined` if the texts are too far apart to tell.
 *
 * Where lines repeat there are many shortest diffs, and a diff library gives
 * just one. All lie between the two that are traced here.
 */
export function keptLines(
  from: readonly string[],
  to: readonly string[]
): [number, number][] | undefined {
  const found = search(from, to);
  if (!found) {
    return undefined;
  }
  const trace = (di: number, dj: number): Map<number, number> => {
    const kept = new Map<number, number>();
    let [i, j, edits] = [from.length, to.length, found.edits];
    while (i > 0 && j > 0) {
      if (found.reaches(i - di, j - dj, edits - 1)) {
        [i, j, edits] = [i - di, j - dj, edits - 1];
      } else if (from[i - 1] === to[j - 1]) {
        kept.set(--i, --j);
      } else {
        [i, j, edits] = [i - dj, j - di, edits - 1];
      }
    }
    return kept;
  };
  const other = trace(0, 1);
  return [...trace(1, 0)].filter(([i, j]) => other.get(i) === j).reverse();
}

/** Myers' search for the fewest lines to remove and add. */
function search(
  from: readonly string[],
  to: readonly string[]
): { edits: number; reaches: Reaches } | undefined {
  // For each number of edits, the furthest `i` on each diagonal `i - j`.
  const rows: Int32Array[] = [];
  const furthest = (edits: number, diagonal: number): number =>
    rows[edits]?.[(diagonal + edits) / 2] ?? -1;
  const reaches: Reaches = (i, j, edits) => furthest(edits, i - j) >= i;
  let steps = 0;
  for (let edits = 0; edits <= MOST_EDITS && steps < MOST_STEPS; edits++) {
    rows.push(
      new Int32Array(edits + 1).map((_, slot) => {
        const diagonal = 2 * slot - edits;
        let i = Math.max(
          furthest(edits - 1, diagonal - 1) + 1,
          furthest(edits - 1, diagonal + 1)
        );
        while (i < from.length && from[i] === to[i - diagonal]) {
          i++;
          steps++;
        }
        return i;
      })
    );
    if (reaches(from.length, to.length, edits)) {
      return { edits, reaches };
    }
  }
  return undefined;
}
