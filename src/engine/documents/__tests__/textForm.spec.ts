import fc from 'fast-check';

import { textForm } from '../textForm';

test('any file that is not changed is written back as it was', () => {
  const content = fc.string({
    unit: fc.constantFrom('a', '\n', '\r', '\r\n', '\uFEFF')
  });
  fc.assert(
    fc.property(content, stored => {
      const form = textForm(stored);
      expect(form.restore(form.text)).toBe(stored);
    }),
    { seed: 4, numRuns: 500 }
  );
});

test.each(['a\nb', 'a\r\nb', 'a\rb', '\uFEFFa\r\nb'])(
  '%j reads as plain lines, and new ones follow its form',
  stored => {
    const form = textForm(stored);
    expect(form.text).toBe('a\nb');
    expect(form.restore(form.normalize('a\nb\r\nc'))).toBe(
      stored + stored.replace(/^.?a|b/g, '') + 'c'
    );
  }
);
