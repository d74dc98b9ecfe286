import fc from 'fast-check';

import { diffLines } from '../changes/diffLines';

const text = fc
  .array(fc.constantFrom('a', 'b', 'c', ' ', ''), { maxLength: 30 })
  .map(lines => lines.join('\n'));

test('a diff shows every difference: it turns the old text into the new', () => {
  fc.assert(
    fc.property(text, text, (before, after) => {
      const old = before ? before.split('\n') : [];
      const rebuilt: string[] = [];
      for (const line of diffLines(before, after)) {
        if (line.kind === 'skipped') {
          rebuilt.push(...old.splice(0, line.count));
          continue;
        }
        if (line.kind !== 'added') {
          expect(old.shift()).toBe(line.text);
        }
        if (line.kind !== 'removed') {
          rebuilt.push(line.text);
        }
      }
      expect([old, rebuilt.join('\n')]).toEqual([[], after]);
    }),
    { seed: 1, numRuns: 500 }
  );
});

test('two long texts with nothing in common are shown whole', () => {
  const numbered = (prefix: string) =>
    Array.from({ length: 20_000 }, (_, i) => prefix + i).join('\n');
  expect(diffLines(numbered('a'), numbered('b'))).toHaveLength(40_000);
});
