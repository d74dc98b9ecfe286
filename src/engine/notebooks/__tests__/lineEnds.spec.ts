import { hashText } from '../../core/text';
import { CellIds } from '../cellIds';
import type { Edit } from '../edits';
import { planEdits } from '../planEdits';
import { StoredNotebook } from '../storedNotebook';

function stored(source: string[], edit: Edit): unknown[] {
  const cells = ['a', 'b'].map(id => ({
    id,
    cell_type: 'raw',
    metadata: {},
    source
  }));
  const json = { cells, metadata: {}, nbformat: 4, nbformat_minor: 5 };
  const notebook = StoredNotebook.load('a.ipynb', json, new CellIds(), '');
  notebook.apply(planEdits(notebook, [edit], { isBusy: () => false }));
  return notebook.toJSON().cells.map(cell => cell.source);
}

describe.each(['\r\n', '\r'])('with %j for line ends', end => {
  const source = [`x${end}`, 'y'];
  const target = { action: 'edit', cellId: 'a' } as const;

  test.each(['\n', end])('find matches %j, and other cells stay', sent => {
    const edit = { ...target, find: `x${sent}y`, replace: `1${sent}2` };
    expect(stored(source, edit)).toEqual(['1\n2', source]);
  });

  test('the hash is that of the plain text', () => {
    const edit = {
      ...target,
      sourceHash: hashText('x\ny'),
      content: `1${end}2`
    };
    expect(stored(source, edit)[0]).toBe('1\n2');
  });

  test('a new cell gets plain lines', () => {
    const edit = { action: 'add', content: `1${end}2` } as const;
    expect(stored(source, edit)[2]).toBe('1\n2');
  });
});
