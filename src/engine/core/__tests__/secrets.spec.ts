import fc from 'fast-check';
import { createHash } from 'node:crypto';

import { blankToken, holdsToken, mask, setServerToken } from '../secrets';

const HUB_TOKEN = '0123456789abcdef0123456789abcdef';
const FINGERPRINT = {
  length: 32,
  checksum: [...HUB_TOKEN].reduce(
    (sum, each) => (sum * 31 + each.charCodeAt(0)) % 65536,
    0
  ),
  salt: 'salt',
  digest: createHash('sha256').update(`salt${HUB_TOKEN}`).digest('hex')
};

test('a token that is known only by its fingerprint is masked wherever it stands', () => {
  setServerToken('page-token', [FINGERPRINT]);
  const around = fc.string({ unit: 'binary' });
  fc.assert(
    fc.property(around, around, (before, after) => {
      const parts = [before, HUB_TOKEN, after, 'page-token', HUB_TOKEN];
      expect(mask(parts.join(''))).toBe(
        `${before}[token]${after}[token][token]`
      );
    }),
    { seed: 1 }
  );
  expect(blankToken(`a${HUB_TOKEN}`)).toBe(`a${'\0'.repeat(32)}`);
  expect(holdsToken(HUB_TOKEN)).toBe(true);
});

test('a text with the same checksum is left alone', () => {
  setServerToken('', [FINGERPRINT]);
  // One more in a character weighs as much as 31 more in the next.
  const twin = `${HUB_TOKEN.slice(0, -2)}f${String.fromCharCode(102 - 31)}`;
  expect(mask(twin)).toBe(twin);
  expect(holdsToken(twin)).toBe(false);
});
