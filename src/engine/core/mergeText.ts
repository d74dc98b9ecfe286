import { diff3Merge } from 'node-diff3';

import { keptLines } from './keptLines';

/** `lines` take the place of the base's lines from `start` up to `end`. */
interface IHunk {
  start: number;
  end: number;
  lines: string[];
  /** Some of the lines may have been kept, so the change's place is not known. */
  isVague: boolean;
}

/** A new line, or a number for a line of the base or a fence beside it. */
type Token = string | number;

/**
 * `base` with the changes of both sides, line by line. `undefined` where they
 * overlap, or may: among like lines it can be unclear which one was changed.
 */
export function mergeText(
  base: string,
  ours: string,
  theirs: string
): string | undefined {
  if (ours === base || ours === theirs) {
    return theirs;
  }
  if (theirs === base) {
    return ours;
  }
  const lines = base.split('\n');
  const [a, b] = [ours, theirs].map(side => hunks(lines, side.split('\n')));
  if (!a || !b || a.some(one => b.some(other => unclear(one, other)))) {
    return undefined;
  }
  // diff3 refuses changes that touch, so each line stands between two fences.
  // As numbers, like lines cannot be taken for each other.
  const tokens = Array.from({ length: 3 * lines.length }, (_, i) => i);
  const regions = diff3Merge(changed(tokens, a), tokens, changed(tokens, b));
  if (regions.some(region => region.conflict)) {
    return undefined;
  }
  return regions
    .flatMap(region => region.ok ?? [])
    .filter(token => typeof token === 'string' || token % 3 === 1)
    .map(token => (typeof token === 'string' ? token : lines[(token - 1) / 3]))
    .join('\n');
}

/** A line that may or may not have been kept counts as changed. */
function hunks(base: string[], side: string[]): IHunk[] | undefined {
  const kept = keptLines(base, side);
  kept?.push([base.length, side.length]);
  return kept?.flatMap(([end, sideEnd], index) => {
    const [start, sideStart] = kept[index - 1]?.map(at => at + 1) ?? [0, 0];
    const lines = side.slice(sideStart, sideEnd);
    const isVague = share(base.slice(start, end), lines);
    return start < end || lines.length ? { start, end, lines, isVague } : [];
  });
}

/** Whether these could as well be one change that both sides made, as two. */
function unclear(a: IHunk, b: IHunk): boolean {
  if (a.start === b.start && a.end === b.end) {
    return a.isVague;
  }
  return (a.end === b.start || b.end === a.start) && share(a.lines, b.lines);
}

function share(a: string[], b: string[]): boolean {
  const lines = new Set(a);
  return b.some(line => lines.has(line));
}

function changed(tokens: number[], changes: IHunk[]): Token[] {
  const parts: Token[][] = [];
  let next = 0;
  for (const { start, end, lines } of changes) {
    const fence = start < end ? 1 : 0;
    parts.push(tokens.slice(next, 3 * start + fence), lines);
    next = 3 * end - fence;
  }
  return [...parts, tokens.slice(next)].flat();
}
