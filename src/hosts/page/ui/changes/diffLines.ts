import { diffArrays } from 'diff';

const CONTEXT_LINES = 2;
/** Bounds the work on two long texts with little in common. */
const MOST_EDITS = 500;

export type DiffLine =
  | { kind: 'added' | 'removed' | 'same'; text: string }
  | { kind: 'skipped'; count: number };

/** The lines of a unified diff. Long runs of unchanged lines are left out. */
export function diffLines(before: string, after: string): DiffLine[] {
  const [old, next] = [before, after].map(text =>
    text ? text.split('\n') : []
  );
  const parts = diffArrays(old, next, { maxEditLength: MOST_EDITS }) ?? [
    { value: old, removed: true, added: false },
    { value: next, removed: false, added: true }
  ];
  return parts.flatMap(({ value, added, removed }, index): DiffLine[] => {
    const kind = added ? 'added' : removed ? 'removed' : 'same';
    const lines = value.map((text): DiffLine => ({ kind, text }));
    const head = index > 0 || parts.length === 1 ? CONTEXT_LINES : 0;
    const tail = index < parts.length - 1 ? CONTEXT_LINES : 0;
    const count = lines.length - head - tail;
    return kind === 'same' && count > 1
      ? lines.toSpliced(head, count, { kind: 'skipped', count })
      : lines;
  });
}
