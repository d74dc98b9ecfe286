import { refusal } from './support/refusal';
import type { Result } from './support/world';
import { idle, PLACES, sourcesOf, worldWith } from './support/world';

const NO_IDS = { nbformat_minor: 4 };

describe.each(PLACES)('in a notebook that is %s', place => {
  test('an invented id, or source text as an id, finds nothing', async () => {
    const { agent, notebookPath, live } = worldWith(place, ['x = 1', 'y = 2']);
    const before = live();
    const { cells } = await agent.ok('read_notebook', { notebookPath });
    for (const cellId of ['nope-123456', 'x = 1', '0']) {
      for (const [tool, args] of [
        ['read_cell', { cellId }],
        ['run_cell', { cellId }],
        ['edit_cell', { cellId, find: 'x', replace: 'z' }],
        ['delete_cell', { cellId, sourceHash: cells[0].sourceHash }],
        ['add_cell', { content: 'z', referenceCellId: cellId }]
      ] as const) {
        expect(await agent.call(tool, { notebookPath, ...args })).toMatchObject(
          refusal('NOT_FOUND', cellId)
        );
      }
    }
    expect(live()).toEqual(before);
  });

  test('ids from before it opened last through edits, where the format stores none', async () => {
    const { world, agent, notebookPath } = worldWith(
      'closed',
      ['same', 'same', 'last'],
      NO_IDS
    );
    const { cells } = await agent.ok('read_notebook', { notebookPath });
    if (place !== 'closed') {
      const window = place === 'open' ? world.page : world.openWindow();
      window.openNotebook(notebookPath);
    }
    const [first, second, last] = cells.map(({ id, sourceHash }: Result) => ({
      notebookPath,
      cellId: id,
      sourceHash
    }));
    await agent.ok('delete_cell', first);
    expect(await agent.call('delete_cell', first)).toMatchObject(
      refusal('NOT_FOUND')
    );
    await agent.ok('edit_cell', { ...last, content: '1', position: 'start' });
    await agent.ok('edit_cell', { ...second, content: '2' });
    expect(
      await agent.ok('read_cell', { notebookPath, cellId: last.cellId })
    ).toMatchObject({ cell: { source: '1' } });
    await agent.ok('save_notebook', { notebookPath });
    const stored = world.readNotebook(notebookPath);
    expect(sourcesOf(stored)).toEqual(['1', '2']);
    expect(stored.nbformat_minor).toBe(4);
    expect(stored.cells.filter((cell: object) => 'id' in cell)).toEqual([]);
  });
});

test.each([
  ['stores them', {}],
  ['stores none', NO_IDS]
])(
  'ids follow their cells as the user opens, edits, saves and closes a notebook that %s',
  async (_, format) => {
    const { world, agent, notebookPath } = worldWith(
      'closed',
      ['A', 'B'],
      format
    );
    const read = () => agent.ok('read_notebook', { notebookPath });
    const [a, b] = (await read()).cells;
    const notebook = world.page.openNotebook(notebookPath);
    await idle();
    notebook.edit(1, 'B mine');
    notebook.insert(0, 'B');
    const expected = {
      cells: [{ source: 'B' }, { id: a.id }, { id: b.id, source: 'B mine' }]
    };
    expect(await read()).toMatchObject(expected);
    notebook.save();
    notebook.close();
    expect(await read()).toMatchObject(expected);
  }
);

test('an edit keeps the ids that a file has although its format stores none', async () => {
  const { agent, notebookPath, live } = worldWith(
    'closed',
    [{ id: 'kept' }],
    NO_IDS
  );
  await agent.ok('add_cell', { notebookPath, content: 'x' });
  expect(live().cells[0].id).toBe('kept');
});
