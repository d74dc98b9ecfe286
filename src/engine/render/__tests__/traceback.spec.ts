import fc from 'fast-check';

import { renderError } from '../outputs';
import { printed, render, SEEDED } from './support';

const BANNER = [
  '-'.repeat(75),
  'KeyError      Traceback (most recent call last)'
];
const MESSAGE = "\x1b[31mKeyError\x1b[39m: 'k'";
const guarded = {
  visibleCode: (line: string) => /^(?:run\(\)|x = 1)$/.test(line)
};

const error = (traceback: string[], options = {}) =>
  render(
    [{ output_type: 'error', ename: 'KeyError', evalue: "'k'", traceback }],
    options
  );

const library = (name: string) =>
  `File ~/env/lib/python3.12/site-packages/pandas/${name}.py:9, in ${name}(self, key)\n      8 before\n----> 9     ${name}()\n   (...)     12 after\n`;

describe('a traceback', () => {
  it("keeps the user's frames and the error, and folds library stacks", () => {
    expect(
      error([
        ...BANNER,
        'Cell In[2], line 2\n      1 x = 1\n\x1b[32m----> 2\x1b[39m run()\n',
        'File ~/work/util.py:3, in run()\n----> 3     frame["k"]\n',
        ...['a', 'b', 'c', 'd'].map(library),
        MESSAGE
      ])
    ).toBe(`Cell In[2], line 2
--> 2 run()
File ~/work/util.py:3, in run()
--> 3 frame["k"]
File pandas/a.py:9, in a
--> 9 a()
[… 2 library frames: pandas]
File pandas/d.py:9, in d
--> 9 d()
KeyError: 'k'`);
  });

  it('keeps each error of a chain, and every line of a message', () => {
    const cause =
      'The above exception was the direct cause of the following exception:';
    const frame = 'Cell In[1], line 1\n--> 1 run()';
    expect(
      error([
        ...BANNER,
        frame,
        'OSError: a\n  b',
        `\n${cause}\n`,
        BANNER[1],
        frame,
        MESSAGE
      ])
    ).toBe(`${frame}\nOSError: a\n  b\n\n${cause}\n${frame}\nKeyError: 'k'`);
  });

  it('folds recursion', () => {
    const frame = 'Cell In[1], line 1, in run()\n--> 1 run()';
    expect(error([...Array(50).fill(frame), MESSAGE])).toBe(
      `${frame}\n[… 48 repeated frames]\n${frame}\nKeyError: 'k'`
    );
  });

  it("keeps a syntax error's caret", () => {
    expect(
      error([
        '  Cell In[1], line 1\n    def f(:\n          ^\nSyntaxError: bad\n'
      ])
    ).toBe('Cell In[1], line 1\n    def f(:\n          ^\nSyntaxError: bad');
  });

  it('of another language stays as it is, with the error', () => {
    expect(error(['Stacktrace:', ' [1] f() @ In[3]:1'])).toBe(
      "Stacktrace:\n [1] f() @ In[3]:1\nKeyError: 'k'"
    );
    expect(error([])).toBe("KeyError: 'k'");
  });

  it('names its error plainly', () => {
    expect(
      renderError("<class 'json.decoder.JSONDecodeError'>", '\x1b[1mbad\x1b[0m')
    ).toEqual({
      errorName: 'JSONDecodeError',
      errorValue: 'bad'
    });
  });
});

describe('with hidden cells', () => {
  const PYTHON_FRAME =
    '  File "/tmp/ipykernel_7/12.py", line 2, in secret\n    secret = 1\n    ^^^^^^';
  const HIDDEN_FRAMES = [
    'Cell In[1], line 2, in secret()\n      1 def secret():\n----> 2     x = 1\n',
    'Input In [1], in secret()\n----> 2 secret = 1\n',
    '<ipython-input-1-ab12> in secret()\n----> 2 secret = 1\n',
    '/tmp/ipykernel_7/12.py in secret()\n----> 2 secret = 1\n',
    'File C:\\Temp\\ipykernel_7\\12.py:2, in secret()\n----> 2 secret = 1\n',
    'File /usr/lib/python3.12/site-packages/ipykernel_7/1.py:2, in f()\n----> 2 secret = 1\n',
    'File <timed exec>:2, in secret()\n',
    '  File "<exec>", line 2, in secret',
    '  Cell In[1], line 1\n    secret(:\n           ^',
    'Cell In[1], line 1, in f(key)\n----> 1 run()\n        key = "secret"\n',
    PYTHON_FRAME
  ];
  const VISIBLE_FRAME =
    'Cell In[2], line 2\n      1 x = 1\n      2 \n----> 3 run()\n';

  it.each(HIDDEN_FRAMES)('a frame from one is left out: %j', frame => {
    expect(error([...BANNER, VISIBLE_FRAME, frame, MESSAGE], guarded)).toBe(
      "Cell In[2], line 2\n--> 3 run()\n[hidden cell]\nKeyError: 'k'"
    );
  });

  it('a function that only shares a line with a visible cell is not named', () => {
    const frame = '  File "<exec>", line 2, in secret\n    run()';
    expect(error([frame, MESSAGE], guarded)).toBe(
      `File "<exec>", line 2\n    run()\nKeyError: 'k'`
    );
    expect(printed(frame, guarded)).toBe('  File "<exec>", line 2\n    run()');
  });

  it('no order of frames and unknown lines shows one', () => {
    const entry = fc.constantFrom(
      ...HIDDEN_FRAMES,
      ...BANNER,
      VISIBLE_FRAME,
      library('a'),
      MESSAGE,
      '',
      'During handling of the above exception, another exception occurred:'
    );
    fc.assert(
      fc.property(fc.array(entry), traceback => {
        expect(error(traceback, guarded)).not.toContain('secret');
      }),
      SEEDED
    );
  });

  it('an unknown format gives only the error', () => {
    expect(error(['1. secret(x)', '2. stop("k")'], guarded)).toBe(
      "[traceback withheld: it may quote a hidden cell]\nKeyError: 'k'"
    );
  });

  it.each([
    [
      '/tmp/ipykernel_7/1.py:2: UserWarning: a\nb\n  secret()\nafter',
      '/tmp/ipykernel_7/1.py:2: UserWarning: a\nb\n  [hidden cell]\nafter'
    ],
    [
      '<ipython-input-1-a>:2: UserWarning: a\n  run()',
      '<ipython-input-1-a>:2: UserWarning: a\n  run()'
    ],
    [
      '/lib/a.py:2: UserWarning: a\n  warn(a)',
      '/lib/a.py:2: UserWarning: a\n  warn(a)'
    ],
    [
      `Traceback (most recent call last):\n${PYTHON_FRAME}\nKeyError`,
      'Traceback (most recent call last):\n  [hidden cell]\nKeyError'
    ],
    [
      'ok\n> /tmp/ipykernel_7/1.py(2)secret()\n----> 2 secret',
      'ok\n[hidden cell]'
    ],
    [
      '╭─── Traceback (most recent call last) ──╮\n│ in secret:1',
      '[hidden cell]'
    ]
  ])('printed text is guarded too: %j', (text, expected) => {
    expect(printed(text, guarded)).toBe(expected);
    expect(printed(text)).toBe(text);
  });

  it("a worker's frames stay out of the error's value", () => {
    expect(
      renderError('E', `In a worker:\n${PYTHON_FRAME}\nKeyError`, () => false)
        .errorValue
    ).toBe('In a worker:\n  …\nKeyError');
  });
});
