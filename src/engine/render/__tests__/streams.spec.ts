import fc from 'fast-check';

import { png, printed, render, SEEDED, stream } from './support';

const bar = (label: string, done: number, total: number) =>
  `${label}: ${String(Math.round((100 * done) / total)).padStart(3)}%|██  | ${done}/${total} [00:01<00:00]`;

describe('a stream reads as a terminal would leave it', () => {
  it.each([
    ['carriage returns', 'abcdef\rXY', 'XYcdef'],
    ['Windows line ends', 'a\r\nb\r\n', 'a\nb'],
    ['backspaces', 'ab\b\bc', 'cb'],
    ['colours', '\x1b[1;38;5;28mgreen\x1b[0m', 'green'],
    ['erased lines', 'long line\r\x1b[Knew\nold\x1b[2K\rx', 'new\nx'],
    ['cursor moves', 'a\nb\nc\x1b[2A\rA\x1b[1B\x1b[3GB', 'A\nb B\nc'],
    ['a saved cursor', 'n=\x1b[s1\x1b[u2', 'n=2'],
    ['a cleared screen', 'old\nold\x1b[2J\x1b[Hnew', 'new'],
    ['links', '\x1b]8;;http://a.test\x1b\\here\x1b]8;;\x07', 'here'],
    ['a hidden cursor', '\x1b[?25lx\x1b[?25h\x1b(B', 'x'],
    ['an unfinished escape', 'x\x1b[3', 'x'],
    ['wide characters', '😀😀😀\rab', 'ab😀'],
    ['indentation and tabs', '\n\n  a\tb  \n\nc\n', '  a\tb  \n\nc']
  ])('%s', (_name, text, expected) => {
    expect(printed(text)).toBe(expected);
  });

  it('keeps the last state of nested bars', () => {
    let text = `\r${bar('outer', 0, 2)}`;
    for (const outer of [1, 2]) {
      for (const inner of [0, 1, 2, 3]) {
        text += `\n\r${bar('inner', inner, 3)}\x1b[A`;
      }
      text += `\r${bar('outer', outer, 2)}`;
    }
    expect(printed(text)).toBe(`${bar('outer', 2, 2)}\n${bar('inner', 3, 3)}`);
  });

  it('drops the stale states of a bar between prints, and keeps finished bars', () => {
    const outputs = [1, 2, 1, 2].flatMap((done, step) => [
      stream(`\r${bar('fit', done, 2)}`, 'stderr'),
      stream(`step ${step}\n`)
    ]);
    const finished = bar('fit', 2, 2);
    expect(render(outputs)).toBe(
      `step 0\n${finished}\nstep 1\nstep 2\n${finished}\nstep 3`
    );
  });

  const pieces = fc.array(
    fc.constantFrom(
      ...['ab', 'c', '😀', ' ', '\n', '\r', '\b', '\x1b', '[', '\x07', '\x9b'],
      ...[
        '\x1b[A',
        '\x1b[2B',
        '\x1b[9C',
        '\x1b[K',
        '\x1b[1K',
        '\x1b[J',
        '\x1b[31m'
      ]
    ),
    { size: 'medium' }
  );

  it('leaves no control character, however messages split it', () => {
    fc.assert(
      fc.property(pieces, parts => {
        const whole = printed(parts.join(''));
        // eslint-disable-next-line no-control-regex
        expect(whole).not.toMatch(/[\0-\b\v-\x1f\x9b]|\p{Surrogate}/u);
        expect(render([...parts.join('')].map(part => stream([part])))).toBe(
          whole
        );
      }),
      SEEDED
    );
  });

  it('overwrites as a plain model of one line does', () => {
    const word = fc.stringMatching(/^[a-z]{1,9}$/);
    fc.assert(
      fc.property(fc.array(word), words => {
        const model = words.reduce(
          (line, next) => next + line.slice(next.length),
          ''
        );
        expect(printed(words.join('\r'))).toBe(model);
      }),
      SEEDED
    );
  });
});

describe('base64 in text', () => {
  const data = png(1, 1);

  it.each([
    [
      `<img src="data:image/png;base64,${data}">`,
      '<img src="[image/png, 3 kB]">'
    ],
    [
      'url(data:font/woff2;charset=utf-8;base64,AAAA)',
      'url([font/woff2, 3 B])'
    ],
    [`b'${data}'`, "b'[base64, 3 kB]'"],
    [
      `${data.replace(/.{76}/g, '$&\n')}\nnext line`,
      '[base64, 3 kB]\nnext line'
    ]
  ])('becomes its type and size (%#)', (text, expected) => {
    expect(printed(text)).toBe(expected);
  });

  it.each([
    ['a long number', '1234567890'.repeat(500)],
    ['a gene sequence', `${'ACGTacgt'.repeat(10)}\n`.repeat(50).trim()],
    ['hashes', `${'0123456789abcdef'.repeat(4)}\n`.repeat(50).trim()],
    [
      'a key',
      'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl'
    ]
  ])('is not confused with %s', (_name, text) => {
    expect(printed(text)).toBe(text);
  });
});
