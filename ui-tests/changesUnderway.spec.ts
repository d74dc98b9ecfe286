import {
  expect,
  hasPrinted,
  openNotebook,
  startRun,
  test,
  waitForFile
} from './support';

test('a run follows the renaming of its folder', async ({ lab, files }) => {
  const notebookPath = files.writeNotebook('old/a.ipynb', [
    `${waitForFile('go')}\nprint(42)`
  ]);
  const pending = await startRun(lab, 'run_cell', { notebookPath, all: true });
  await lab.page.evaluate(
    ([from, to]) => window.jupyterapp.serviceManager.contents.rename(from, to),
    [files.path('old'), files.path('new')]
  );
  files.write('new/go', '');
  expect(await lab.settle(pending)).toMatchObject({
    success: true,
    saved: true
  });
  expect(files.readNotebook('new/a.ipynb').cells[0].outputs).toMatchObject([
    { text: '42\n' }
  ]);
});

test("an interrupt has worked although the user's next cell keeps the kernel busy", async ({
  lab,
  files
}) => {
  const code = waitForFile('go');
  const notebookPath = files.writeNotebook('a.ipynb', [code]);
  const notebook = await openNotebook(lab, notebookPath, { kernel: true });
  await startRun(lab, 'run_code', { notebookPath, code });
  const userRun = lab.command('notebook:run-cell');
  await expect(notebook.cell(0)).toContainText('[*]');
  expect((await lab.ok('interrupt_kernel', { notebookPath })).stopped).toBe(
    true
  );
  files.write('go', '');
  await userRun;
});

test('an interrupt that no cell fails on still ends the run', async ({
  lab,
  files
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', [
    `import signal\nsignal.signal(signal.SIGINT, lambda *_: open("go", "w").close())\nprint("deaf", flush=True)\n${waitForFile('go')}`,
    'open("ran", "w")'
  ]);
  await openNotebook(lab, notebookPath, { kernel: true });
  const pending = await startRun(
    lab,
    'run_cell',
    { notebookPath, all: true },
    hasPrinted
  );
  await lab.command('notebook:interrupt-kernel');
  expect(await lab.settle(pending)).toMatchObject({
    code: 'ABORTED',
    skipped: ['c1']
  });
  expect(files.exists('ran')).toBe(false);
});

test('kernels are found in a tab that is hidden, where JupyterLab stops polling', async ({
  files,
  jupyter,
  openApp
}) => {
  const app = await openApp(jupyter.pageUrl('tree'));
  await app.page.evaluate(async () => {
    Object.defineProperty(document, 'visibilityState', { value: 'hidden' });
    Object.defineProperty(document, 'hidden', { value: true });
    const { kernels, sessions } = window.jupyterapp.serviceManager;
    // A poll goes on for one more tick.
    for (const manager of [kernels, sessions, kernels, sessions])
      await manager.refreshRunning();
  });
  const path = files.writeNotebook('a.ipynb', ['x']);
  const session = await jupyter.api('POST', 'api/sessions', {
    path,
    name: 'a.ipynb',
    type: 'notebook',
    kernel: { name: 'python3' }
  });
  try {
    expect((await app.ok('get_context')).kernels).toMatchObject([
      { id: session.kernel.id, notebookPath: path }
    ]);
    expect(
      await app.settle(
        app.call('run_code', { notebookPath: path, code: 'x = 1' })
      )
    ).toEqual({ success: true, output: '' });
    await app.settle(app.call('restart_kernel', { notebookPath: path }));
    expect(
      (await app.call('run_code', { notebookPath: path, code: 'x' })).errorName
    ).toBe('NameError');
  } finally {
    await jupyter.api('DELETE', `api/sessions/${session.id}`);
  }
});
