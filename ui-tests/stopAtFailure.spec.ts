import { expect, test } from './support';

// A cell that reaches the kernel just after a failure is run, so this takes many tries.
test('no cell runs after a quick failure', async ({ lab, files }) => {
  const notebookPath = files.writeNotebook('a.ipynb', [
    '1 / 0',
    ...Array(30).fill('ran += 1')
  ]);
  await lab.settle(lab.call('run_code', { notebookPath, code: 'ran = 0' }));
  for (let run = 0; run < 80; run++) {
    const result = await lab.call('run_cell', { notebookPath, all: true });
    expect(result).toMatchObject({ code: 'EXECUTION_ERROR', ran: 1 });
  }
  const { output } = await lab.ok('run_code', { notebookPath, code: 'ran' });
  expect(output).toBe('0');
});
