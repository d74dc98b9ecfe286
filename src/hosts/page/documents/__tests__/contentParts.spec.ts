import type * as nbformat from '@jupyterlab/nbformat';

import { holdsChange, partsOf, sameParts } from '../contentParts';

const lines = (letters: string) => partsOf([...letters].join('\n'));

const notebook = (cell: object) =>
  partsOf({
    nbformat: 4,
    nbformat_minor: 5,
    metadata: {},
    cells: [{ cell_type: 'code', source: 'a\nb', metadata: {}, ...cell }]
  } as nbformat.INotebookContent);

const printed = (text: string | string[]) => ({
  execution_count: 1,
  outputs: [{ output_type: 'stream', name: 'stdout', text }]
});

describe('holdsChange', () => {
  it.each([
    ['an edit', 'abc', 'aBc', 'XBc', 'Xbc'],
    ['an edit that another replaced', 'abc', 'aBc', 'aBc', 'aXc'],
    ['an addition like an old line', 'ab', 'abb', 'Xbb', 'Xb'],
    ['a deletion of one of two like lines', 'abb', 'ab', 'Xb', 'Xbb'],
    ['a move', 'abc', 'bac', 'bac', 'abX']
  ])('tells whether %s is there', (_, before, after, kept, lost) => {
    const change = { before: lines(before), after: lines(after) };
    expect(holdsChange(lines(kept), change)).toBe(true);
    expect(holdsChange(lines(lost), change)).toBe(false);
  });

  it('finds an empty change in any text', () => {
    const change = { before: lines('ab'), after: lines('ab') };
    expect(holdsChange(lines('X'), change)).toBe(true);
  });
});

describe('partsOf', () => {
  it('ignores what saving changes', () => {
    expect(partsOf('a\r\nb')).toEqual(partsOf('a\nb'));
    expect(
      notebook({
        source: ['a\n', 'b'],
        metadata: { trusted: true },
        ...printed(['1\n', '2'])
      })
    ).toEqual(notebook({ id: 'x', ...printed('1\n2') }));
  });

  it.each([
    { source: 'a' },
    { cell_type: 'raw' },
    { metadata: { tags: ['a'] } },
    { execution_count: 2 },
    printed('2')
  ])('shows the change %j', change => {
    const before = notebook(printed('1'));
    expect(sameParts(before, notebook({ ...printed('1'), ...change }))).toBe(
      false
    );
  });
});
