import { expect, NotebookPage } from '../support';
import { test } from '../support/connectorFixtures';

// A test can move only a page's clock.
test.use({ keeper: false });

const MISSING = {
  name: 'prod-env',
  display_name: 'Production',
  language: 'python'
};

test('a notebook that is locked to a missing kernel runs in no other, and stays locked', async ({
  jupyter,
  lab,
  files
}) => {
  const metadata = { kernelspec: MISSING, kernel_lock: true };
  const code = 'open("ran", "w").close()';
  const notebookPath = files.writeNotebook('a.ipynb', [code], { metadata });
  const expectRefusals = async (place: string) => {
    for (const [tool, args, refusal] of [
      ['run_cell', { cellId: 'c0' }, 'KERNEL_UNAVAILABLE'],
      ['run_code', { code }, 'KERNEL_UNAVAILABLE'],
      ['restart_kernel', { kernel: 'python3' }, 'BLOCKED']
    ] as const) {
      const result = await lab.call(tool, { notebookPath, ...args });
      expect.soft(result.code, `${tool}, ${place}`).toBe(refusal);
    }
  };

  await expectRefusals('closed');
  await lab.ok('open_document', { path: notebookPath });
  await expectRefusals('open');
  await new NotebookPage(lab, notebookPath).save();
  expect.soft(files.readNotebook('a.ipynb').metadata).toMatchObject(metadata);
  expect.soft(files.exists('ran')).toBe(false);
  expect(await jupyter.api('GET', 'api/kernels')).toEqual([]);
});

test('a run in another kernel than the notebook names says so', async ({
  lab,
  files
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', ['6 * 7'], {
    metadata: { kernelspec: MISSING }
  });
  const run = await lab.ok('run_cell', { notebookPath, cellId: 'c0' });
  expect(run.cells[0].output).toBe('42');
  expect(run.note).toContain('prod-env');
  expect(run.note).toContain('python3');
});

test('a kernel that exited or was restarted is told as new, also after a long pause', async ({
  jupyter,
  files,
  openApart
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', ['']);
  // A clock stays with its browser context, so this page has one to itself.
  const app = await openApart(jupyter.pageUrl('tree'));
  await app.page.clock.install();
  const run = (code: string) =>
    app.settle(app.call('run_code', { notebookPath, code }));
  await run('x = 1');
  const sessions: any[] = await jupyter.api('GET', 'api/sessions');
  const session = sessions.find(({ path }) => path === notebookPath);
  const kernel = `api/kernels/${session.kernel.id}`;

  const exit = async () => {
    const restarts = () =>
      jupyter.log().split(`kernel ${session.kernel.id} restarted`).length;
    const before = restarts();
    await run('exit()');
    await expect.poll(restarts, { intervals: [50] }).toBeGreaterThan(before);
  };
  const pause = async () => {
    await app.page.clock.fastForward('05:00');
    await expect
      .poll(async () => (await jupyter.api('GET', kernel)).connections)
      .toBe(0);
  };
  const expectNewKernel = async (after: string) =>
    expect
      .soft(await run('was = "x" in globals()\nx = 1\nwas'), after)
      .toMatchObject({ output: 'False', kernelStarted: true });

  await pause();
  expect(await run('x')).toEqual({ success: true, output: '1' });

  await exit();
  await expectNewKernel('exit()');

  await exit();
  await pause();
  await expectNewKernel('exit() and a pause');

  await pause();
  await jupyter.api('POST', `${kernel}/restart`);
  await expectNewKernel('a pause and a restart from elsewhere');
  await jupyter.api('DELETE', `api/sessions/${session.id}`);
});
