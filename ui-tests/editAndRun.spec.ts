import { expect, openNotebook, sourcesOf, test } from './support';
import { during } from './support/faults';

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
    saved: false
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

test('a run whose save meets a newer file gives its output, and overwrites nothing', async ({
  lab,
  files
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', ['6 * 7']);
  await openNotebook(lab, notebookPath, { kernel: true });
  const unsaved = {
    success: true,
    saved: false,
    note: expect.stringContaining('has changed in storage'),
    cells: [{ output: '42' }]
  };
  // After this extension's own check, so that JupyterLab asks the user.
  let checks = 0;
  await during(
    lab.page,
    request => request.url().includes('hash=1') && ++checks === 2,
    () => files.writeNotebook('a.ipynb', ['theirs'])
  );
  const args = { notebookPath, all: true, save: true };
  const { pendingId } = await lab.call('run_cell', { ...args, timeout: 0 });
  await expect
    .poll(() => lab.call('wait_for_result', { pendingId, timeout: 0.1 }))
    .toMatchObject({ dialog: { title: 'File Changed' } });
  await lab.ok('answer_dialog', { button: 'Cancel' });
  expect(await lab.call('wait_for_result', { pendingId })).toMatchObject({
    ...unsaved,
    // A pending result may have had the output.
    cells: [{ id: 'c0' }]
  });

  expect(await lab.call('run_cell', args)).toMatchObject(unsaved);
  expect(sourcesOf(files.readNotebook('a.ipynb'))).toEqual(['theirs']);
});
