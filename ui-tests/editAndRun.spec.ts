import { expect, openNotebook, sourcesOf, test } from './support';

test('one call changes several cells of an open notebook, and runs them', async ({
  lab,
  files
}) => {
  const sources = ['tmp = 2', 'untouched', 'print(tmp * 3)', '# Notes'];
  const notebookPath = files.writeNotebook('a.ipynb', [
    ...sources.slice(0, 3),
    { cell_type: 'markdown', source: sources[3] }
  ]);
  await openNotebook(lab, notebookPath);
  const run = (args: object) =>
    lab.settle(lab.call('run_cell', { notebookPath, ...args }));
  const current = async () =>
    (await lab.ok('read_notebook', { notebookPath })).cells;
  const rename = (cellId: string) => ({ cellId, find: 'tmp', replace: 'n' });

  // A bare hash comes only for a text that the agent has seen.
  await current();
  const failed = await run({
    edits: [
      rename('c0'),
      { content: 'n / 0' },
      rename('c2'),
      { cellId: 'c3', find: 'Notes', replace: 'Results' }
    ],
    save: true
  });
  const [first, , third, notes, added] = (await current()).map(
    ({ id, sourceHash }: any) => ({ id, sourceHash })
  );
  expect(failed).toMatchObject({
    code: 'EXECUTION_ERROR',
    failedCellId: added.id,
    skipped: ['c2'],
    cells: [first, added, third],
    writtenOnly: [notes],
    saved: true
  });
  expect(failed.cells[2]).toEqual(third);

  expect(
    await run({ cellId: added.id, find: '/ 0', replace: '* 21', save: true })
  ).toMatchObject({ success: true, saved: true, cells: [{ output: '42' }] });
  const stored = files.readNotebook('a.ipynb');
  expect(sourcesOf(stored)).toEqual([
    'n = 2',
    'untouched',
    'print(n * 3)',
    '# Results',
    'n * 21'
  ]);
  expect(stored.cells[4].outputs).toHaveLength(1);
});
