import fc from 'fast-check';

import { normalizePath } from '../paths';
import { headAndTail, jsonBytes, pageEnd, smallestSplice } from '../text';

const SEEDED = { seed: 2, numRuns: 300 };

const text = fc.string({
  unit: fc.constantFrom('a', '\n', '"', 'é', '😀', '😁', '🈀'),
  maxLength: 300,
  size: 'max'
});
const isWhole = (part: string) => !/\p{Surrogate}/u.test(part);

test('pages join up to the text, each within its size', () => {
  fc.assert(
    fc.property(text, fc.integer({ min: 20, max: 200 }), (whole, maxBytes) => {
      const pages: string[] = [];
      for (let start = 0; start < whole.length; start += pages.at(-1)!.length) {
        pages.push(whole.slice(start, pageEnd(whole, start, maxBytes)));
        expect(pages.at(-1)).not.toBe('');
      }
      expect(pages.join('')).toBe(whole);
      expect(
        pages.every(page => isWhole(page) && jsonBytes(page) <= maxBytes)
      ).toBe(true);
    }),
    SEEDED
  );
});

test('a shortened text says exactly what is missing, and where to read on', () => {
  fc.assert(
    fc.property(text, fc.nat(100), (whole, maxLength) => {
      const short = headAndTail(whole, maxLength, String);
      const match = /^([^]*)\[… (\d+) characters cut: (\d+)\]\n([^]*)$/.exec(
        short
      );
      const [, head, cut, offset, tail] = match ?? [
        '',
        whole,
        0,
        whole.length,
        ''
      ];
      expect(!!match).toBe(whole.length > maxLength);
      expect(head).toBe(whole.slice(0, Number(offset)));
      expect(tail).toBe(whole.slice(Number(offset) + Number(cut)));
      expect(isWhole(short)).toBe(true);
    }),
    SEEDED
  );
});

test('the smallest splice gives the new text and splits no character', () => {
  fc.assert(
    fc.property(text, text, text, text, (before, old, next, after) => {
      const [from, to] = [before + old + after, before + next + after];
      const [start, end, inserted] = smallestSplice(from, to);
      expect(from.slice(0, start) + inserted + from.slice(end)).toBe(to);
      expect(end - start).toBeLessThanOrEqual(old.length);
      expect(
        [from.slice(0, start), inserted, from.slice(end)].every(isWhole)
      ).toBe(true);
    }),
    SEEDED
  );
});

test.each([
  ['./a//b/../c.ipynb', 'a/c.ipynb'],
  ['/a/', 'a'],
  ['.', ''],
  ['/', ''],
  ['..a', '..a'],
  ['a b#%20.txt', 'a b#%20.txt']
])('the path %s is %s', (input, path) =>
  expect(normalizePath(input)).toBe(path)
);

test.each(['..', '/../a', 'a/../../b', 'a\\b', 'a\0'])(
  'the path %j is refused',
  input => expect(() => normalizePath(input)).toThrow(/root|backslash/)
);
