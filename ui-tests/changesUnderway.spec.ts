import {
  expect,
  hasPrinted,
  openNotebook,
  startRun,
  streamOutput,
  test,
  waitForFile
} from './support';

test("no result gives the hash of the user's new text without the text", async ({
  lab,
  files
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', ['1', '2', '3']);
  const notebook = await openNotebook(lab, notebookPath, { kernel: true });
  await lab.ok('read_notebook', { notebookPath });
  await notebook.edit(0, '0');
  await notebook.edit(1, ' # mine');
  const edited = await lab.ok('edit_cell', {
    notebookPath,
    cellId: 'c1',
    find: '2',
    replace: '4'
  });
  expect(edited.cell.source).toBe('4 # mine');
  const { cells } = await lab.ok('run_cell', { notebookPath, all: true });
  expect(cells.map((cell: { source?: string }) => cell.source)).toEqual([
    '10',
    undefined,
    undefined
  ]);
});

test("neither a notebook's hash nor a file's vouches for the user's new text", async ({
  lab,
  files
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', ['1', '2']);
  await lab.ok('read_notebook', { notebookPath });
  files.writeNotebook('a.ipynb', [{ source: 'mine', execution_count: 1 }, '2']);
  const { notebookHash } = await lab.ok('read_notebook', {
    notebookPath,
    search: '2'
  });
  const edits = [
    { action: 'clear_outputs' },
    { action: 'delete', cellId: 'c0' }
  ];
  expect(
    await lab.call('execute_command', {
      command_id: 'jupyter-webmcp:edit-notebook',
      args: { notebookPath, notebookHash, edits }
    })
  ).toMatchObject({ code: 'STALE_CELL', source: 'mine' });

  const filePath = files.write('a.txt', 'one');
  await lab.ok('read_file', { filePath });
  const write = (find: string, replace: string) =>
    lab.ok('write_file', { filePath, find, replace });
  expect((await write('one', 'two')).sourceHash).toBeDefined();
  files.write('a.txt', 'two, and mine');
  expect((await write('two', 'three')).sourceHash).toBeUndefined();
});

test("a file's hash does not vouch for new text after a rename either", async ({
  lab,
  files
}) => {
  const oldPath = files.write('a.txt', 'one');
  await lab.ok('read_file', { filePath: oldPath });
  await lab.ok('execute_command', {
    command_id: 'jupyterlab-ai-commands:rename-file',
    args: { oldPath, newPath: files.path('b.txt') }
  });
  const filePath = files.write('b.txt', 'one, and mine');
  expect(
    await lab.ok('write_file', { filePath, find: 'one', replace: 'two' })
  ).not.toHaveProperty('sourceHash');
});

test('a queued cell that the user changes does not run, and its new text is given', async ({
  lab,
  files
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', [
    waitForFile('go'),
    'open("ran", "w")'
  ]);
  const notebook = await openNotebook(lab, notebookPath, { kernel: true });
  const pending = await startRun(lab, 'run_cell', { notebookPath, all: true });
  await notebook.edit(1, ' # mine');
  files.write('go', '');
  expect(await lab.settle(pending)).toMatchObject({
    code: 'STALE_CELL',
    source: 'open("ran", "w") # mine',
    skipped: ['c1']
  });
  expect(files.exists('ran')).toBe(false);
});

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

test('an outline does not count as having shown a cell', async ({
  lab,
  files
}) => {
  const filler = Array(40).fill(`# ${'word '.repeat(200)}`);
  const notebookPath = files.writeNotebook('a.ipynb', ['1', ...filler]);
  await lab.ok('read_cell', { notebookPath, cellId: 'c0' });
  files.writeNotebook('a.ipynb', ['1 + 1', ...filler]);
  expect(
    (await lab.ok('read_notebook', { notebookPath })).outline
  ).toBeDefined();
  const { cells } = await lab.settle(
    lab.call('run_cell', {
      notebookPath,
      cellId: 'c0',
      find: '+',
      replace: '-'
    })
  );
  expect(cells).toMatchObject([{ source: '1 - 1', output: '0' }]);
});

for (const place of ['this tab', 'another tab']) {
  test(`a cell that the user restricts in ${place} during a closed run is not run or reported`, async ({
    lab,
    files,
    jupyter,
    openApp
  }) => {
    const agent =
      place === 'this tab' ? lab : await openApp(jupyter.pageUrl('tree'));
    const cells = [
      `${waitForFile('go')}\nprint("secret")`,
      ...Array(12).fill('pass'),
      'open("ran", "w")'
    ];
    const notebookPath = files.writeNotebook('a.ipynb', cells);
    const pending = await startRun(agent, 'run_cell', {
      notebookPath,
      all: true
    });
    const notebook = await openNotebook(lab, notebookPath);
    await notebook.evaluate(({ model }) => {
      model.cells.get(0).setMetadata('jupyter_webmcp', { access: 'none' });
      model.cells.get(13).setMetadata('jupyter_webmcp', { access: 'read' });
    });
    files.write('go', '');
    const result = await agent.settle(pending);
    expect(result).toMatchObject({ code: 'READ_ONLY', skipped: ['c13'] });
    expect(JSON.stringify(result)).not.toContain('secret');
    expect(files.exists('ran')).toBe(false);
  });
}

test("a queued cell that the user runs keeps only the user's outputs", async ({
  lab,
  files
}) => {
  const earlier = { source: 'print("new")', outputs: [streamOutput('old\n')] };
  const notebookPath = files.writeNotebook('a.ipynb', [
    waitForFile('go'),
    earlier
  ]);
  const notebook = await openNotebook(lab, notebookPath, { kernel: true });
  await lab.call('run_cell', { notebookPath, cellId: 'c0', timeout: 0.2 });
  const queued = await lab.call('run_cell', {
    notebookPath,
    cellId: 'c1',
    timeout: 0.2
  });
  await notebook.cell(1).locator('.cm-content').click();
  const userRun = lab.command('notebook:run-cell');
  expect((await lab.settle(queued)).code).toBe('ABORTED');
  files.write('go', '');
  await userRun;
  expect(
    (await lab.ok('read_cell', { notebookPath, cellId: 'c1' })).cell.output
  ).toBe('new');
});

test("an earlier run's display does not bring its outputs back", async ({
  lab,
  files
}) => {
  const source =
    'n = globals().get("n", 0) + 1\ndisplay("x", display_id="p")\nprint(n)';
  const notebookPath = files.writeNotebook('a.ipynb', [
    source,
    'import time; time.sleep(1.5)'
  ]);
  await lab.settle(lab.call('run_cell', { notebookPath, cellId: 'c0' }));
  await lab.ok('run_cell', { notebookPath, cellId: 'c0' });
  // Late updates are saved a second after they come.
  await lab.ok('run_cell', { notebookPath, cellId: 'c1' });
  expect(files.readNotebook('a.ipynb').cells[0]).toMatchObject({
    execution_count: 2,
    outputs: [{}, { text: '2\n' }]
  });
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
