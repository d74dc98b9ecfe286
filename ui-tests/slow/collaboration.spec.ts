import type { WebSocketRoute } from '@playwright/test';
import { join } from 'node:path';
import { ROOT } from '../../scripts/lib/project';
import { installPython } from '../../scripts/lib/python';
import {
  App,
  expect,
  newContext,
  openApp,
  openNotebook,
  sourcesOf,
  test
} from '../support';

const venv = join(ROOT, '.cache', 'collaboration');

test.beforeAll(() => {
  test.setTimeout(600_000);
  installPython(['lab', 'collaboration'], venv);
});

test("a document open only in a collaborator's browser is changed there, not behind it", async ({
  browser,
  startJupyter
}) => {
  test.slow();
  const jupyter = await startJupyter({ venv });
  const { files } = jupyter;
  const agent = await openApp(await newContext(browser), jupyter.pageUrl());
  const colleague = await openApp(
    await newContext(browser),
    jupyter.pageUrl('lab/workspaces/b')
  );
  const notebookPath = files.writeNotebook('a.ipynb', ['mine', 'x = 1']);
  const notebook = await openNotebook(colleague, notebookPath);
  // With autosave off, only the room has what the colleague types.
  await colleague.command('docmanager:toggle-autosave');
  await notebook.edit(0, ' = "typed"');

  const read = async () =>
    sourcesOf(await agent.ok('read_notebook', { notebookPath }));
  await expect.poll(read).toEqual(['mine = "typed"', 'x = 1']);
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
  const run = await agent.settle(
    agent.call('run_cell', { notebookPath, content: 'print(6 * 7)' })
  );
  expect(run).toMatchObject({
    success: true,
    saved: true,
    cells: [{ output: '42' }]
  });
  const expected = ['mine = "typed"', 'x = 2', 'print(6 * 7)'];
  expect(await notebook.sources()).toEqual(expected);
  await expect(notebook.cell(2).locator('.jp-OutputArea')).toContainText('42');
  const stored = files.readNotebook('a.ipynb');
  expect(sourcesOf(stored)).toEqual(expected);
  expect(stored.cells[2].outputs).toMatchObject([{ text: '42\n' }]);

  const filePath = files.write('a.txt', 'one two');
  await colleague.open(filePath, { kernel: false });
  await agent.ok('write_file', { filePath, find: 'two', replace: '2' });
  await expect(colleague.page.locator('.jp-FileEditor .cm-content')).toHaveText(
    'one 2'
  );
  expect(files.read('a.txt')).toBe('one 2');

  const old = files.writeNotebook('old.ipynb', ['a', 'b'], {
    nbformat_minor: 4
  });
  const bytes = files.read('old.ipynb');
  const { id: cellId } = (
    await agent.ok('read_notebook', { notebookPath: old })
  ).cells[1];
  expect(files.read('old.ipynb')).toBe(bytes);
  await agent.ok('edit_cell', {
    notebookPath: old,
    cellId,
    find: 'b',
    replace: 'c'
  });
  await agent.ok('edit_cell', {
    notebookPath: old,
    cellId,
    find: 'c',
    replace: 'd'
  });
  expect(files.readNotebook('old.ipynb')).toMatchObject({
    nbformat_minor: 4,
    cells: [{ source: 'a' }, { source: 'd' }]
  });

  expect(
    (
      await agent.call('read_notebook', {
        notebookPath: files.write('bad.ipynb', '{')
      })
    ).code
  ).toBe('UNREADABLE');
  expect(await agent.ok('get_context')).toMatchObject({
    engine: 'page',
    documents: [],
    dialogs: []
  });
  expect(await colleague.dialogs()).toEqual([]);
  await Promise.all([agent, colleague].map(app => app.page.context().close()));
});

test('edits across a dropped connection double and lose no cell', async ({
  browser,
  startJupyter
}) => {
  test.slow();
  const jupyter = await startJupyter({ venv });
  const context = await newContext(browser);
  const agent = new App(await context.newPage());
  let online = true;
  const sockets: WebSocketRoute[] = [];
  await agent.page.routeWebSocket(/collaboration\/room\/json/, socket => {
    if (online) {
      sockets.push(socket, socket.connectToServer());
    } else {
      void socket.close();
    }
  });
  await agent.page.goto(jupyter.pageUrl());
  await agent.ready();
  const other = await openApp(context, jupyter.pageUrl('lab/workspaces/b'));
  const notebookPath = jupyter.files.writeNotebook('a.ipynb', ['A', 'B']);
  const notebooks = [
    await openNotebook(agent, notebookPath),
    await openNotebook(other, notebookPath)
  ];
  await agent.ok('add_cell', { notebookPath, content: 'online' });
  await expect.poll(() => notebooks[1].sources()).toEqual(['A', 'B', 'online']);

  online = false;
  await Promise.all(sockets.map(socket => socket.close()));
  expect(
    (await agent.ok('add_cell', { notebookPath, content: 'offline' })).saved
  ).toBe(false);
  await notebooks[1].edit(0, ' typed');
  expect(
    (await agent.settle(agent.call('save_notebook', { notebookPath }))).code
  ).toBe('SERVER_ERROR');

  online = true;
  const expected = ['A typed', 'B', 'online', 'offline'];
  for (const notebook of notebooks) {
    await expect
      .poll(() => notebook.sources(), { timeout: 30_000 })
      .toEqual(expected);
  }
  await agent.ok('save_notebook', { notebookPath });
  expect(sourcesOf(jupyter.files.readNotebook('a.ipynb'))).toEqual(expected);
  await context.close();
});

test('when the file changes from outside, an edit joins the change or gives CONFLICT', async ({
  startJupyter,
  openApp
}) => {
  test.setTimeout(90_000);
  // The room looks at its file, and saves, only when it is asked to save.
  const jupyter = await startJupyter({
    venv,
    args: [
      '--YDocExtension.file_poll_interval=3600',
      '--YDocExtension.document_save_delay=3600'
    ]
  });
  const { files } = jupyter;
  const agent = await openApp(jupyter.pageUrl());
  const sed = (name: string) =>
    files.write(name, files.read(name).replace('a = 1', 'a = 9'));
  const stored = (name: string) => sourcesOf(files.readNotebook(name));
  const change = { find: 'b = 1', replace: 'b = 2' };
  const edit = (notebookPath: string) =>
    agent.call('edit_cell', { notebookPath, cellId: 'c1', ...change });
  const save = (notebookPath: string) =>
    agent.call('save_notebook', { notebookPath });
  const notebook = (name: string) =>
    files.writeNotebook(name, ['a = 1', 'b = 1']);
  const saved = { success: true, saved: true };
  const conflict = { code: 'CONFLICT', saved: false };

  await test.step('before the edit of a closed notebook', async () => {
    const notebookPath = notebook('closed.ipynb');
    await agent.ok('read_notebook', { notebookPath });
    sed(notebookPath);
    expect.soft(await edit(notebookPath)).toMatchObject(saved);
    expect.soft(stored(notebookPath)).toEqual(['a = 9', 'b = 2']);
  });

  await test.step('before the edit of an open notebook', async () => {
    const path = notebook('open.ipynb');
    await openNotebook(agent, path);
    expect(await save(path)).toMatchObject(saved);
    sed(path);
    await edit(path);
    expect.soft(await save(path)).toMatchObject(saved);
    expect.soft(stored(path)).toEqual(['a = 9', 'b = 2']);
  });

  await test.step('before the edit of a text file', async () => {
    const filePath = files.write('a.py', 'a = 1\nb = 1\n');
    await agent.ok('read_file', { filePath });
    sed(filePath);
    expect
      .soft(await agent.call('write_file', { filePath, ...change }))
      .toMatchObject(saved);
    expect.soft(files.read(filePath)).toBe('a = 9\nb = 2\n');
  });

  await test.step('between the edit and its save', async () => {
    const path = notebook('between.ipynb');
    await openNotebook(agent, path);
    await edit(path);
    sed(path);
    expect.soft(await save(path)).toMatchObject(conflict);
    expect(stored(path)).toEqual(['a = 9', 'b = 1']);
    await edit(path);
    expect(await save(path)).toMatchObject(saved);
    expect(stored(path)).toEqual(['a = 9', 'b = 2']);
  });

  await test.step('and the room drops the edit before the agent saves', async () => {
    const path = notebook('dropped.ipynb');
    const opened = await openNotebook(agent, path);
    await edit(path);
    sed(path);
    await agent.page.evaluate(
      path =>
        window.jupyterapp.serviceManager.contents.save(path, {
          type: 'notebook',
          format: 'json',
          contentProviderId: 'rtc'
        }),
      path
    );
    await expect.poll(() => opened.sources()).toEqual(['a = 9', 'b = 1']);
    expect.soft(await save(path)).toMatchObject(conflict);
  });

  await test.step('just after the call has looked at the file', async () => {
    const filePath = files.write('late.py', 'a = 1\nb = 1\n');
    await agent.open(filePath, { kernel: false });
    await agent.page.route(
      /contents\/late\.py\?.*content=1/,
      async route => {
        const response = await route.fetch();
        sed(filePath);
        await route.fulfill({ response });
      },
      { times: 1 }
    );
    expect
      .soft(await agent.call('write_file', { filePath, ...change }))
      .toMatchObject(conflict);
    expect(files.read(filePath)).toBe('a = 9\nb = 1\n');
  });
});
