import { expect, streamOutput, test } from './support';

test('no cell runs after a failure in a large open notebook', async ({
  lab,
  files
}) => {
  const counting = { source: 'ran += 1', outputs: [streamOutput('a\nb\n')] };
  const notebookPath = files.writeNotebook('a.ipynb', [
    '1 / 0',
    ...Array(200).fill(counting)
  ]);
  await lab.open(notebookPath);
  await lab.ok('run_code', { notebookPath, code: 'ran = 0' });
  // Queueing a cell is slowest once all of them are drawn.
  await expect(lab.page.locator('.jp-Notebook .cm-editor')).toHaveCount(201, {
    timeout: 30_000
  });

  // A kernel's first failures are slow, and would hide the race.
  for (let run = 0; run < 6; run++) {
    const result = await lab.call('run_cell', { notebookPath, all: true });
    expect(result).toMatchObject({ code: 'EXECUTION_ERROR', ran: 1 });
  }
  const { output } = await lab.ok('run_code', { notebookPath, code: 'ran' });
  expect(output).toBe('0');
});
