/**
 * The most of `ids` that are in the order that they have in `former`. The rest
 * have moved. Where there is a choice, those in `pinned` count as staying.
 */
export function unmoved(
  ids: readonly string[],
  former: readonly string[],
  pinned: ReadonlySet<string> = new Set()
): Set<string> {
  const places = new Map(former.map((id, index) => [id, index]));
  const common = ids.filter(id => places.has(id));
  const at = common.map(id => places.get(id)!);
  if (at.every((place, i) => i === 0 || at[i - 1] < place)) {
    return new Set(common);
  }
  // For each cell, the heaviest rising run that ends in it.
  const weights: number[] = [];
  const previous: number[] = [];
  let last = 0;
  common.forEach((id, i) => {
    let best = -1;
    for (let j = 0; j < i; j++) {
      if (at[j] < at[i] && (best < 0 || weights[j] > weights[best])) {
        best = j;
      }
    }
    previous[i] = best;
    weights[i] = (weights[best] ?? 0) + (pinned.has(id) ? common.length : 1);
    last = weights[i] > weights[last] ? i : last;
  });
  const staying = new Set<string>();
  for (let i = last; i >= 0; i = previous[i]) {
    staying.add(common[i]);
  }
  return staying;
}

/** Their order of the cells in `kept`, with each that we added or moved below the cell that we have above it. */
export function mergeOrder(
  base: readonly string[],
  ours: readonly string[],
  theirs: readonly string[],
  kept: ReadonlySet<string>
): string[] {
  const inTheirs = new Set(theirs);
  const inBase = new Set(base);
  const staying = unmoved(ours, base);
  const own = ours.filter(id => kept.has(id));
  const placed = new Set(
    own.filter(id => !inTheirs.has(id) || (inBase.has(id) && !staying.has(id)))
  );
  const order = theirs.filter(id => kept.has(id) && !placed.has(id));
  own.forEach((id, index) => {
    if (placed.has(id)) {
      order.splice(order.indexOf(own[index - 1]) + 1, 0, id);
    }
  });
  return order;
}
