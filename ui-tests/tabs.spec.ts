import {
  expect,
  launchBrowser,
  newContext,
  openApp,
  openNotebook,
  sourcesOf,
  test,
  waitForFile
} from './support';
import { freeze } from './support/faults';

test("a call goes to the tab that holds the document, with the user's unsaved text", async ({
  lab,
  files,
  jupyter,
  openApp
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', ['mine', 'x = 1']);
  const notebook = await openNotebook(lab, notebookPath, { kernel: true });
  await notebook.edit(0, ' = "unsaved"');
  const agent = await openApp(jupyter.pageUrl('tree'));
  expect((await agent.ok('get_context')).documents).toEqual([
    { path: notebookPath, dirty: true, otherTab: true }
  ]);
  expect(sourcesOf(await agent.ok('read_notebook', { notebookPath }))).toEqual([
    'mine = "unsaved"',
    'x = 1'
  ]);
  expect(
    (
      await agent.ok('edit_cell', {
        notebookPath,
        cellId: 'c1',
        find: '1',
        replace: '2'
      })
    ).saved
  ).toBe(true);
  expect(sourcesOf(files.readNotebook('a.ipynb'))).toEqual([
    'mine = "unsaved"',
    'x = 2'
  ]);

  await test.step('a pending run is followed there, and shows there', async () => {
    const pending = await agent.call('run_cell', {
      notebookPath,
      content: `${waitForFile('go')}\nprint("end")`,
      timeout: 0.2
    });
    expect((await agent.ok('get_context')).pending).toEqual([
      { pendingId: pending.pendingId, tool: 'run_cell', path: notebookPath }
    ]);
    files.write('go', '');
    expect((await agent.settle(pending)).cells[0].output).toBe('end');
    await expect(notebook.cell(2).locator('.jp-OutputArea')).toContainText(
      'end'
    );
    expect((await agent.ok('get_context')).pending).toEqual([]);
  });

  await test.step('a dialog there is answered from here', async () => {
    // The file changes between the tool's check for a conflict and JupyterLab's.
    await notebook.evaluate(({ context }) => {
      const { save } = context;
      const file = { type: 'file', format: 'text', content: 'from outside' };
      context.save = () =>
        window.jupyterapp.serviceManager.contents
          .save(context.path, file)
          .then(save);
    });
    expect(
      (await agent.call('save_notebook', { notebookPath })).dialog.title
    ).toBe('File Changed');
    expect(
      (await agent.call('answer_dialog', { button: 'Overwrite' })).code
    ).toBe('BLOCKED');
    expect((await agent.call('answer_dialog', { button: 'Cancle' })).code).toBe(
      'INVALID_ARGUMENT'
    );
    expect((await agent.call('answer_dialog', { button: 'Cancel' })).code).toBe(
      'CONFLICT'
    );
    expect(files.read('a.ipynb')).toBe('from outside');
  });

  await test.step('its settings hold here', async () => {
    await lab.setSettings({ disabledTools: ['add_cell'] });
    await expect.poll(() => agent.toolNames()).not.toContain('add_cell');
  });
});

test('a holder that freezes gives a clear error and applies nothing late, and one that closes leaves the file', async ({
  lab,
  files,
  jupyter,
  openApp
}) => {
  test.slow();
  const notebookPath = files.writeNotebook('a.ipynb', ['x']);
  const holder = await openApp(jupyter.pageUrl(`notebooks/${notebookPath}`));
  const read = async () =>
    (await lab.ok('read_notebook', { notebookPath })).cells;
  await expect
    .poll(async () => (await lab.ok('get_context')).documents)
    .toHaveLength(1);

  const thaw = await freeze(holder);
  const frozen = await lab.call('add_cell', { notebookPath, content: 'late' });
  await thaw();
  expect(frozen).toMatchObject({
    code: 'SERVER_ERROR',
    error: expect.stringContaining('frozen')
  });
  expect(await read()).toHaveLength(1);
  expect(files.readNotebook('a.ipynb').cells).toHaveLength(1);

  await holder.page.close();
  await expect
    .poll(async () => (await lab.ok('get_context')).documents)
    .toEqual([]);
  expect(
    (await lab.ok('add_cell', { notebookPath, content: 'stored' })).saved
  ).toBe(true);
});

test('of two tabs with one notebook, the one with unsaved work holds it', async ({
  lab,
  files,
  jupyter,
  openApp
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', ['x']);
  const other = await openApp(jupyter.pageUrl('lab/workspaces/other'));
  const here = await openNotebook(lab, notebookPath);
  const there = await openNotebook(other, notebookPath);
  await there.edit(0, ' = 1');
  await lab.ok('add_cell', { notebookPath, content: 'from here' });
  await lab.ok('save_notebook', { notebookPath });
  await lab.ok('add_cell', { notebookPath, content: 'again' });
  const sources = ['x = 1', 'from here', 'again'];
  await expect.poll(() => there.sources()).toEqual(sources);
  await expect.poll(() => here.sources()).toEqual(sources);
});

test('a page that is kept for the Back button holds no document', async ({
  files,
  jupyter
}) => {
  const browser = await launchBrowser({
    ignoreDefaultArgs: ['--disable-back-forward-cache']
  });
  try {
    const filePath = files.write('a.txt', 'x');
    const app = await openApp(
      await newContext(browser),
      jupyter.pageUrl(`edit/${filePath}`)
    );
    await app.ok('read_file', { filePath });
    await app.page.goto(jupyter.pageUrl('tree'));
    await app.ready();
    expect((await app.ok('get_context')).documents).toEqual([]);
    await app.ok('write_file', { filePath, find: 'x', replace: 'y' });

    await app.page.evaluate(() => history.back());
    const other = await openApp(app.page.context(), jupyter.pageUrl('tree'));
    await expect
      .poll(async () => (await other.ok('get_context')).documents)
      .toMatchObject([{ path: filePath, otherTab: true }]);
  } finally {
    await browser.close();
  }
});
