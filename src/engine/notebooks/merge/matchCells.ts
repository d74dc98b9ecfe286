import type * as nbformat from '@jupyterlab/nbformat';

import { sourceOf } from '../../activity/change';
import type { IIdentifiedCell } from '../../ports/documents';

/** Two texts are one cell if they have more than this share of their words in common. */
const LEAST_LIKENESS = 0.5;
/** Bounds the time that comparing each changed cell with each other takes. */
const MOST_COMPARISONS = 250_000;

/**
 * Gives each of a file's cells the id of the `known` cell that it is, if any.
 * It goes by id, then by text and, where the format has no ids, by likeness and place.
 * A cell that only the `open` copy has is known by its id or its whole text.
 */
export function matchCells(
  known: readonly IIdentifiedCell[],
  found: readonly IIdentifiedCell[],
  storesIds: boolean,
  open: readonly IIdentifiedCell[] = known
): IIdentifiedCell[] {
  const places = new Map(known.map(({ id }, index) => [id, index]));
  const added = open.filter(({ id }) => !places.has(id));
  const all = [...known, ...added];
  const free = new Map(all.map(each => [each.id, each]));
  const ids: (string | undefined)[] = found.map(() => undefined);
  const unmatched = (): number[] => ids.flatMap((id, i) => (id ? [] : i));
  const match = (index: number, id?: string): void => {
    if (!ids[index] && id !== undefined && free.delete(id)) {
      ids[index] = id;
    }
  };
  const matchBy = (keyOf: (each: IIdentifiedCell) => unknown): void => {
    const groups = new Map<unknown, string[]>();
    for (const each of free.values()) {
      const key = keyOf(each);
      groups.set(key, [...(groups.get(key) ?? []), each.id]);
    }
    groups.delete(undefined);
    unmatched().forEach(i => match(i, groups.get(keyOf(found[i]))?.shift()));
  };
  if (storesIds) {
    matchBy(({ cell }) => cell.id);
  }
  matchBy(({ id }) => id);
  const texts = found.map(({ cell }) => textOf(cell));
  const repeated = [texts, all.map(({ cell }) => textOf(cell))].map(repeatsIn);
  matchBy(({ cell }) =>
    repeated.some(each => each.has(textOf(cell))) ? undefined : textOf(cell)
  );
  // Of several cells with one text, each is first known by the cell above it.
  const below = (index: number): IIdentifiedCell | undefined =>
    known[index ? (places.get(ids[index - 1]!) ?? -2) + 1 : 0];
  for (const index of unmatched()) {
    const next = below(index);
    if (next && textOf(next.cell) === texts[index]) {
      match(index, next.id);
    }
  }
  matchBy(({ cell }) => textOf(cell));
  added.forEach(({ id }) => free.delete(id));
  if (!storesIds) {
    likePairs([...free.values()], found, unmatched()).forEach(([index, id]) =>
      match(index, id)
    );
    // A cell that was rewritten whole still stands where it stood. That is too
    // weak a guess to move the user's unsaved lines by.
    const openTexts = new Map(open.map(({ id, cell }) => [id, textOf(cell)]));
    for (const index of unmatched()) {
      const next = below(index);
      if (
        next?.cell.cell_type === found[index].cell.cell_type &&
        openTexts.get(next.id) === textOf(next.cell) &&
        // With a cell added or deleted beside it, its place is not known.
        runOf(known, places.get(next.id)!, ({ id }) => free.has(id)) ===
          runOf(ids, index, id => !id)
      ) {
        match(index, next.id);
      }
    }
  }
  const had = new Set(all.map(({ id }) => id));
  const taken = new Set([...had, ...found.map(({ id }) => id)]);
  return found.map(({ id, cell }, index) => ({
    id: ids[index] ?? (had.has(id) ? unused(id, taken) : id),
    cell
  }));
}

/** From 0, for texts with no word in common, to 1. */
export function likeness(a: Set<string>, b: Set<string>): number {
  const shared = [...a].filter(word => b.has(word)).length;
  return shared && (2 * shared) / (a.size + b.size);
}

export function wordsOf(cell: nbformat.ICell): Set<string> {
  return new Set(sourceOf(cell).match(/[\p{L}\p{N}_]+/gu));
}

/** The likest first. */
function likePairs(
  known: IIdentifiedCell[],
  found: readonly IIdentifiedCell[],
  indexes: number[]
): [index: number, id: string][] {
  if (known.length * indexes.length > MOST_COMPARISONS) {
    return [];
  }
  const words = known.map(({ cell }) => wordsOf(cell));
  return indexes
    .flatMap(index => {
      const its = wordsOf(found[index].cell);
      return known
        .map(({ id }, k) => ({ index, id, score: likeness(its, words[k]) }))
        .filter(({ score }) => score > LEAST_LIKENESS);
    })
    .sort((a, b) => b.score - a.score)
    .map(({ index, id }) => [index, id]);
}

function textOf(cell: nbformat.ICell): string {
  return `${cell.cell_type} ${sourceOf(cell)}`;
}

/** How many items in a row pass, from `start` on. */
function runOf<T>(
  items: readonly T[],
  start: number,
  passes: (item: T) => boolean
): number {
  let end = start;
  while (end < items.length && passes(items[end])) {
    end++;
  }
  return end - start;
}

function repeatsIn(texts: string[]): Set<string> {
  const seen = new Set<string>();
  return new Set(texts.filter(text => seen.has(text) || !seen.add(text)));
}

function unused(id: string, taken: Set<string>): string {
  let other = id;
  while (taken.has(other)) {
    other = `x${other}`;
  }
  taken.add(other);
  return other;
}
