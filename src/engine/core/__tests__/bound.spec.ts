import fc from 'fast-check';

import { boundResult } from '../bound';
import { setServerToken } from '../secrets';
import { jsonBytes } from '../text';

const SEEDED = { seed: 1, numRuns: 200 };

const longText = fc
  .tuple(fc.string({ unit: 'grapheme', maxLength: 8 }), fc.nat(2000))
  .map(([unit, times]) => unit.repeat(times));

const { value } = fc.letrec(tie => ({
  value: fc.oneof(
    { maxDepth: 3 },
    longText,
    fc.jsonValue({ maxDepth: 2 }),
    fc.array(tie('value'), { maxLength: 6 }),
    fc
      .tuple(fc.string(), fc.nat(3000))
      .map(([item, length]) => Array(length).fill(item)),
    fc.dictionary(fc.oneof(fc.string(), longText), tie('value'), { maxKeys: 4 })
  )
}));

test('any result stays within its bound, keeps its verdict and says when it is cut', () => {
  const fields = fc.dictionary(
    fc.constantFrom('a', 'cells', 'output', 'error'),
    value
  );
  fc.assert(
    fc.property(
      fields,
      fc.integer({ min: 1000, max: 20_000 }),
      (rest, maxBytes) => {
        const result = { success: false, code: 'NOT_FOUND', ...rest };
        const bounded = boundResult(result, maxBytes);
        expect(jsonBytes(bounded)).toBeLessThanOrEqual(maxBytes);
        expect(bounded).toMatchObject({ success: false, code: 'NOT_FOUND' });
        // JSON escapes only the halves of a split character.
        expect(JSON.stringify(bounded)).not.toMatch(/(?<!\\)\\ud[89a-f]/);
        if (jsonBytes(result) <= maxBytes) {
          expect(JSON.stringify(bounded)).toBe(JSON.stringify(result));
        } else {
          expect(bounded.truncated).toContain('maxResultLength');
        }
      }
    ),
    SEEDED
  );
});

test('a cut source loses its hash, and a whole one keeps it', () => {
  const cells = [
    { source: 'short', sourceHash: 'h1' },
    { source: 'x'.repeat(5000), sourceHash: 'h2' }
  ];
  const bounded = boundResult({ cells }, 1000).cells as typeof cells;
  expect(bounded.map(cell => cell.sourceHash)).toEqual(['h1', undefined]);
});

test('the token is masked in values and in keys', () => {
  setServerToken('s3cret-token');
  expect(
    boundResult({ a: [{ 's3cret-token': 'x s3cret-token y' }] }, 1000)
  ).toEqual({
    a: [{ '[token]': 'x [token] y' }]
  });
  setServerToken('');
});
