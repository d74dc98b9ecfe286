import {
  expect,
  hasPrinted,
  notebookOf,
  NotebookPage,
  openNotebook,
  sourcesOf,
  startRun,
  waitForFile
} from '../support';
import { createRunAndFix, FIXED_NOTEBOOK } from '../support/mainJob';
import { unclassifiedCommands } from './commandReview';
import { done, stored, test } from './fixtures';

// Pyodide takes seconds to start, so the tests that need a kernel share this notebook's.
const notebookPath = 'runs/main.ipynb';

test.describe.configure({ mode: 'serial', timeout: 120_000 });

test.afterEach('no dialog and no new tab has opened', async ({ app }) => {
  expect(await app.dialogs()).toEqual([]);
  expect(app.page.context().pages()).toEqual([app.page]);
});

test('offers 21 tools, and says which page this is', async ({
  app,
  frontend
}) => {
  await expect.poll(() => app.toolNames()).toHaveLength(21);
  const context = await app.ok('get_context');
  expect(context.app.name).toBe(frontend.app);
  expect(context.app.version).toMatch(
    frontend.oldest ? /^\d\.4\./ : /^\d+\.\d+/
  );
  expect(context.note).toEqual(
    frontend.shows === 'many'
      ? undefined
      : expect.stringContaining('one document')
  );
  expect(context.kernelspecs).toContainEqual(
    expect.objectContaining({ language: 'python' })
  );
});

test('an open notebook takes in its file, and saves after that meet no conflict', async ({
  app,
  frontend
}) => {
  test.skip(frontend.shows !== 'many', 'It would open in another tab.');
  const path = 'outside.ipynb';
  const write = (sources: string[]) =>
    app.page.evaluate(
      ({ path, content }) =>
        window.jupyterapp.serviceManager.contents.save(path, {
          type: 'notebook',
          format: 'json',
          content
        }),
      { path, content: notebookOf(sources) }
    );
  await write(['a', 'b']);
  const notebook = await openNotebook(app, path);
  await notebook.edit(0, ' = 1');
  await write(['a', 'theirs']);
  await app.ok('read_notebook', { notebookPath: path });
  await notebook.save();
  const added = await app.ok('add_cell', { notebookPath: path, content: 'c' });
  expect(added.saved).toBe(true);
  expect(sourcesOf(await stored(app, path))).toEqual(['a = 1', 'theirs', 'c']);
  await notebook.save();
  await notebook.evaluate(panel => panel.dispose());
});

test('creates, changes, lists and searches text files', async ({ app }) => {
  const filePath = 'notes/día #1.py';
  const created = await app.ok('create_file', {
    fileName: filePath,
    content: 'a = "é"\r\nb = 2\r\n'
  });
  await app.ok('write_file', { filePath, find: 'b = 2', replace: 'b = 3' });
  expect(await stored(app, filePath)).toBe('a = "é"\r\nb = 3\r\n');

  const { sourceHash } = created;
  expect(
    await app.call('write_file', { filePath, content: '', sourceHash })
  ).toMatchObject({ code: 'STALE_FILE' });
  expect(await app.call('create_file', { fileName: filePath })).toMatchObject({
    code: 'ALREADY_EXISTS'
  });
  const read = await app.ok('read_file', { filePath });
  expect(read.content).toContain('b = 3');
  await app.ok('write_file', {
    filePath,
    content: 'c = 4',
    sourceHash: read.sourceHash
  });
  expect(await stored(app, filePath)).toBe('c = 4');

  expect(await stored(app, 'notes')).toMatchObject([{ path: filePath }]);
  for (const args of [
    { path: 'notes' },
    { recursive: true, search: 'c = 4' }
  ]) {
    expect(JSON.stringify(await app.ok('list_directory', args))).toContain(
      'día #1.py'
    );
  }
});

test('keeps the text of a JSON file as it was written', async ({ app }) => {
  const filePath = 'data.json';
  await app.ok('create_file', {
    fileName: filePath,
    content: '{ "a":  1.0 }\n'
  });
  await app.ok('write_file', { filePath, find: '"a"', replace: '"b"' });
  expect(await app.ok('read_file', { filePath })).toMatchObject({
    content: '{ "b":  1.0 }\n'
  });
});

test('names what is missing, and makes nothing in its place', async ({
  app
}) => {
  const before = (await stored(app, '')).map((entry: any) => entry.path);
  for (const [tool, args] of Object.entries({
    read_file: { filePath: 'missing.txt' },
    write_file: { filePath: 'missing.txt', find: 'a', replace: 'b' },
    read_notebook: { notebookPath: 'missing.ipynb' },
    run_cell: { notebookPath: 'missing.ipynb', all: true },
    list_directory: { path: 'missing' },
    open_document: { path: 'missing.ipynb' }
  })) {
    expect(await app.call(tool, args), tool).toMatchObject({
      code: 'NOT_FOUND'
    });
  }
  expect((await stored(app, '')).map((entry: any) => entry.path)).toEqual(
    before
  );
});

test('creates, runs and fixes a notebook, and stores its outputs', async ({
  app
}) => {
  await createRunAndFix(app, notebookPath);
  expect(await stored(app, notebookPath)).toMatchObject(FIXED_NOTEBOOK);
});

test('adds, runs, edits and deletes cells', async ({ app }) => {
  const { cells } = await app.ok('add_cell', {
    notebookPath,
    cells: [
      { content: 'total + 1' },
      { content: 'Spare', cellType: 'markdown' }
    ]
  });
  const [sum, spare] = cells;
  await app.ok('edit_cell', {
    notebookPath,
    cellId: sum.id,
    find: '1',
    replace: '2'
  });
  expect(
    await app.call('delete_cell', {
      notebookPath,
      cellId: sum.id,
      sourceHash: sum.sourceHash
    })
  ).toMatchObject({ code: 'STALE_CELL' });
  await app.ok('delete_cell', {
    notebookPath,
    cellId: spare.id,
    sourceHash: spare.sourceHash
  });

  expect(
    await done(app, 'run_cell', { notebookPath, cellId: sum.id })
  ).toMatchObject({
    cells: [{ output: '86' }],
    saved: true
  });
  expect((await stored(app, notebookPath)).cells.slice(2)).toMatchObject([
    { source: 'total + 2', outputs: [{ data: { 'text/plain': '86' } }] }
  ]);
  expect(
    await app.ok('read_cell', { notebookPath, cellId: sum.id })
  ).toMatchObject({
    cell: { source: 'total + 2', output: '86' }
  });
});

test('runs loose code beside the notebook, and reports its errors', async ({
  app
}) => {
  const code = 'import os; os.path.basename(os.getcwd()), total';
  expect(await done(app, 'run_code', { notebookPath, code })).toMatchObject({
    output: "('runs', 84)"
  });
  expect(
    await app.call('run_code', { notebookPath, code: 'nothing' })
  ).toMatchObject({
    code: 'EXECUTION_ERROR',
    errorName: 'NameError'
  });
});

test('stops at the cell that fails', async ({ app }) => {
  const { cells } = await app.ok('add_cell', {
    notebookPath,
    cells: [{ content: 'raise KeyError(1)' }, { content: 'total = 0' }]
  });
  const cellIds = cells.map((cell: any) => cell.id);
  expect(await app.call('run_cell', { notebookPath, cellIds })).toMatchObject({
    errorName: 'KeyError',
    skipped: [cellIds[1]]
  });
  expect(
    await done(app, 'run_code', { notebookPath, code: 'total' })
  ).toMatchObject({
    output: '84'
  });
});

test('fails input() at once where nobody could answer it', async ({ app }) => {
  expect(
    await app.call('run_code', {
      notebookPath,
      code: 'input("Name?")',
      timeout: 10
    })
  ).toMatchObject({ code: 'EXECUTION_ERROR' });
  expect(
    await done(app, 'run_code', { notebookPath, code: 'total' })
  ).toMatchObject({
    output: '84'
  });
});

test('returns pending with the output so far, then the rest', async ({
  app
}) => {
  const code = `print("first", flush=True)\n${waitForFile('go')}\nprint("last")`;
  const pending = await startRun(
    app,
    'run_code',
    { notebookPath, code },
    hasPrinted
  );
  expect(pending.output).toBe('first');
  await app.ok('create_file', {
    fileName: notebookPath.replace(/[^/]*$/, 'go')
  });
  expect(await app.settle(pending)).toMatchObject({
    success: true,
    output: 'last'
  });
});

test('finds and runs commands', async ({ app }) => {
  const command_id = 'jupyterlab-ai-commands:rename-file';
  const { commands } = await app.ok('list_all_commands', {
    query: 'rename file'
  });
  expect(commands.map(({ id }: any) => id)).toContain(command_id);
  await app.ok('create_file', { fileName: 'moved/a.txt', content: 'kept' });
  await app.ok('execute_command', {
    command_id,
    args: { oldPath: 'moved/a.txt', newPath: 'moved/b.txt' }
  });
  expect(await stored(app, 'moved')).toMatchObject([{ name: 'b.txt' }]);
  expect(await stored(app, 'moved/b.txt')).toBe('kept');
});

test('works on the notebook that the user is editing', async ({
  app,
  frontend
}) => {
  test.skip(frontend.shows === 'none', 'This page shows no notebook.');
  const path = frontend.shows === 'one' ? 'welcome.ipynb' : notebookPath;
  const index = frontend.shows === 'one' ? 2 : 0;
  await app.ok('open_document', { path });
  const notebook = new NotebookPage(app, path);
  await notebook.edit(index, '  # mine');
  const read = await app.ok('read_notebook', { notebookPath: path });
  expect(sourcesOf(read)[index]).toMatch(/# mine$/);

  const { cells } = await done(app, 'run_cell', {
    notebookPath: path,
    content: '"the" + "irs"'
  });
  const { selector } = await app.ok('open_document', {
    path,
    cellId: cells[0].id
  });
  await expect(app.page.locator(selector)).toContainText('theirs');

  await app.ok('save_notebook', { notebookPath: path });
  const saved = sourcesOf(await stored(app, path));
  expect(saved[index]).toMatch(/# mine$/);
  expect(saved.at(-1)).toBe('"the" + "irs"');
});

test('lists the tools from the command palette', async ({ app }) => {
  const { page } = app;
  await app.command('apputils:activate-command-palette');
  await page.locator('.lm-CommandPalette-input').fill('Show WebMCP Tools');
  await page
    .locator('.lm-CommandPalette-item', { hasText: 'Show WebMCP Tools' })
    .click();
  await expect(
    page.getByText('restart_kernel', { exact: true })
  ).toBeAttached();
  await page.locator('.jp-Dialog-button', { hasText: 'Close' }).click();
  await expect.poll(() => app.dialogs()).toEqual([]);
});

// Last, since a kernel and an open notebook add commands.
test('has no command that nobody has classified', async ({ app }) => {
  expect(await unclassifiedCommands(app)).toEqual([]);
});
