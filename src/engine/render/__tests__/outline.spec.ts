import fc from 'fast-check';

import { headingsOf } from '../headings';
import { outline } from '../outline';
import { SEEDED } from './support';

const cellsOf = (sources: string[]) =>
  sources.map((source, index) => ({
    index,
    type: source.startsWith('#') ? 'markdown' : 'code',
    source
  }));

describe('headings', () => {
  it.each([
    ['# A #\r\ntext\r\n### [B](http://b.test) <a id="b"></a>', '1 A, 3 B'],
    ['A\n===\n\nB\n---\n\n---\n- item\n---', '1 A, 2 B'],
    ['<center><H2 class="x">\n<b>A</b></H2> text', '2 A'],
    ['```py\n# no\n~~~\n# no\n```\n# A\n    # no\n#no', '1 A'],
    ['<!--\n# no\n-->\n$$\nx\n=\ny $$\nUse `<h1>x</h1>`.\n## **A**', '2 A']
  ])('%j', (markdown, expected) => {
    const found = headingsOf(markdown).map(
      ({ level, title }) => `${level} ${title}`
    );
    expect(found.join(', ')).toBe(expected);
  });
});

describe('an outline', () => {
  it('gives each section the range of its cells', () => {
    const cells = cellsOf([
      'import os',
      '# A',
      'a',
      '## B',
      'b',
      '# C\n## D',
      'c'
    ]);
    expect(outline(cells, 6000).split('\n')).toEqual([
      'start:end (end exclusive)',
      '0:1 import os',
      '1:5 # A',
      '3:5 ## B',
      '5:7 # C',
      '5:7 ## D'
    ]);
  });

  it('says what each part defines where there are no headings', () => {
    const cells = cellsOf(
      Array.from({ length: 150 }, (_, i) => `def f${i}(): ...`)
    );
    expect(outline(cells, 6000)).toContain(
      '\n3:6 def f3(): ... | sets f3, f4, f5\n'
    );
  });

  it('merges deep levels first', () => {
    const cells = cellsOf(
      Array.from({ length: 1000 }, (_, i) =>
        i % 10 ? `## Step ${i}` : `# Part ${i}`
      )
    );
    const text = outline(cells, 6000);
    expect(text).toContain('990:1000 # Part 990');
    expect(text).not.toContain('##');
  });

  it('covers every cell within its size', () => {
    const cell = fc.record({
      gap: fc.nat(2),
      level: fc.nat(6),
      text: fc.string({ unit: 'grapheme', size: 'medium' })
    });
    const notebook = fc.array(cell, { maxLength: 300, size: 'max' });
    fc.assert(
      fc.property(
        notebook,
        fc.integer({ min: 60, max: 6000 }),
        (specs, maxBytes) => {
          let index = -1;
          const cells = specs.map(({ gap, level, text }) => ({
            index: (index += gap + 1),
            type: level ? 'markdown' : 'code',
            source: `${'#'.repeat(level)} ${text}`
          }));
          const text = outline(cells, maxBytes);
          const ranges = [...text.matchAll(/^(\d+):(\d+)/gm)];
          expect(Buffer.byteLength(text)).toBeLessThanOrEqual(maxBytes);
          expect(text).not.toMatch(/\p{Surrogate}/u);
          expect(
            cells.filter(
              ({ index }) =>
                !ranges.some(
                  ([, start, end]) => +start <= index && index < +end
                )
            )
          ).toEqual([]);
        }
      ),
      { ...SEEDED, numRuns: 40 }
    );
  });
});
