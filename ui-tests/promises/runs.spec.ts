import {
  expect,
  settle,
  sourcesOf,
  startRun,
  streamOutput,
  waitForFile
} from '../support';
import { test } from '../support/connectorFixtures';
import { replacing } from '../support/looks';

/** Python that leaves a file of this name behind. */
const touch = (name: string) => `open("${name}", "w").close()`;

test('a queued cell of a closed notebook does not run once its text has changed', async ({
  lab,
  files
}) => {
  const notebookPath = files.path('a.ipynb');
  const changes = {
    agent: () =>
      lab.ok('edit_cell', replacing(notebookPath, 'c1', 'prod', 'test')),
    outside: () =>
      files.write('a.ipynb', files.read('a.ipynb').replace('prod', 'test'))
  };
  for (const [by, change] of Object.entries(changes)) {
    const sources = [waitForFile(`go-${by}`), touch(`prod-${by}`)];
    files.writeNotebook('a.ipynb', sources);
    const run = await startRun(lab, 'run_cell', { notebookPath, all: true });
    await change();
    files.write(`go-${by}`, '');
    expect.soft((await lab.settle(run)).code, by).toBe('STALE_CELL');
    expect.soft(files.exists(`prod-${by}`), `old code, ${by}`).toBe(false);
    expect(files.exists(`test-${by}`), `new code, ${by}`).toBe(false);
    expect(sourcesOf(files.readNotebook('a.ipynb'))[1]).toBe(
      touch(`test-${by}`)
    );
  }
});

test('running a cell again after an edit is a new run, not a retry', async ({
  lab,
  files
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', [
    `${waitForFile('go')}\nprint("old")`
  ]);
  const target = { notebookPath, cellId: 'c0' };
  const runAgain = () => lab.call('run_cell', { ...target, timeout: 0.1 });
  const { sourceHash: oldHash } = (await lab.ok('read_cell', target)).cell;
  const first = await startRun(lab, 'run_cell', target);
  expect((await runAgain()).pendingId, 'a retry').toBe(first.pendingId);

  await lab.ok('edit_cell', replacing(notebookPath, 'c0', 'old', 'new'));
  const second = await runAgain();
  expect(second.status).toBe('pending');
  expect.soft(second.pendingId).not.toBe(first.pendingId);
  files.write('go', '');
  const [ranFirst] = (await lab.settle(first)).cells;
  expect(ranFirst.output).toBe('old');
  expect.soft(ranFirst.sourceHash).not.toBe(oldHash);
  expect(await lab.settle(second)).toMatchObject({
    success: true,
    cells: [{ output: 'new' }]
  });
  expect(files.readNotebook('a.ipynb').cells[0].outputs).toEqual([
    streamOutput('new\n')
  ]);
});

test('the same call from two agents of the same name runs twice', async ({
  jupyter,
  lab,
  files,
  startHttpAgent
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', [
    `n = 0\n${waitForFile('go')}`
  ]);
  const agents = [
    await startHttpAgent(jupyter.url, jupyter.token),
    await startHttpAgent(jupyter.url, jupyter.token)
  ];
  await startRun(lab, 'run_cell', { notebookPath, all: true });
  const add = { notebookPath, code: 'n += 1', timeout: 0.1 };
  const calls = await Promise.all(
    agents.map(agent => agent.call('run_code', add))
  );
  files.write('go', '');
  for (const [index, agent] of agents.entries()) {
    expect((await settle(agent, calls[index])).success).toBe(true);
  }
  const { output } = await lab.ok('run_code', { notebookPath, code: 'n' });
  expect(output).toBe('2');
});

test('queued cells do not run once the owner has turned execution off', async ({
  lab,
  files
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', [
    waitForFile('go'),
    touch('ran')
  ]);
  const run = await startRun(lab, 'run_cell', { notebookPath, all: true });
  await lab.setSettings({ execution: 'none' });
  await expect
    .poll(async () => (await lab.ok('get_context')).limits?.execution)
    .toBe('none');
  files.write('go', '');
  expect.soft((await lab.settle(run)).code).toBe('BLOCKED');
  expect(files.exists('ran')).toBe(false);
});

test('the outputs of a cell deleted from outside do not go to a neighbour with its text', async ({
  lab,
  files
}) => {
  const source = `${waitForFile('go')}\nprint("deleted cell")`;
  const neighbour = {
    id: 'c1',
    source,
    execution_count: 7,
    outputs: [streamOutput('neighbour\n')]
  };
  const notebookPath = files.writeNotebook('a.ipynb', [source, neighbour]);
  const run = await startRun(lab, 'run_cell', { notebookPath, cellId: 'c0' });
  files.writeNotebook('a.ipynb', [neighbour]);
  files.write('go', '');
  expect.soft(await lab.settle(run)).toMatchObject({
    saved: false,
    // A new kernel has a note too.
    note: expect.stringMatching(/output/)
  });
  expect(files.readNotebook('a.ipynb').cells).toMatchObject([neighbour]);
});
