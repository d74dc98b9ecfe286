import { expect, openNotebook, test, type App } from './support';

const AI = 'jupyterlab-ai-commands:';

const run = (lab: App, command_id: string, args?: object) =>
  lab.call('execute_command', { command_id, args });

test('commands are found best first, with their arguments', async ({ lab }) => {
  const { commands } = await lab.ok('list_all_commands', {
    query: 'rename file',
    limit: 3
  });
  expect(commands).toHaveLength(3);
  expect(commands[0]).toMatchObject({
    id: `${AI}rename-file`,
    args: { required: ['oldPath', 'newPath'] }
  });
  const [edit] = (await lab.ok('list_all_commands', { query: 'edit_notebook' }))
    .commands;
  expect(edit).toMatchObject({
    id: 'jupyter-webmcp:edit-notebook',
    args: { required: ['notebookPath', 'edits'] }
  });
});

test('a widget is described, and a disabled or unknown command fails', async ({
  lab,
  files
}) => {
  expect((await run(lab, 'notebook:run-cell')).code).toBe('COMMAND_FAILED');
  expect(await run(lab, 'docmanager:opne')).toMatchObject({
    code: 'NOT_FOUND',
    error: expect.stringContaining('"docmanager:open"')
  });
  const path = files.write('a.txt', '');
  expect(await run(lab, 'docmanager:open', { path })).toEqual({
    success: true,
    result: { widget: 'a.txt', path }
  });
});

test('commands that skip the check for newer text are refused, and name their tool', async ({
  lab,
  files
}) => {
  const notebook = await openNotebook(
    lab,
    files.writeNotebook('a.ipynb', ['a', 'b'])
  );
  const refusals = {
    'notebook:delete-cell': 'delete_cell',
    'notebook:replace-selection': 'edit_cell',
    'docmanager:reload': 'edit_cell',
    'notebook:close-and-shutdown': 'application:close',
    'filemenu:close-and-cleanup': 'application:close',
    'fileeditor:replace-selection': 'write_file',
    'filebrowser:create-new-directory': 'create_file',
    [`${AI}set-cell-content`]: 'edit_cell',
    [`${AI}add-cell`]: 'add_cell',
    [`${AI}execute-in-kernel`]: 'run_code',
    [`${AI}get-notebook-content`]: 'read_notebook',
    'apputils:run-all-enabled': 'owner',
    'apputils:run-first-enabled': 'owner',
    'notebook:trust': 'owner',
    'notebook:make-cell-editable': 'owner',
    'cell-toolbar:delete': 'delete_cell'
  };
  for (const [id, named] of Object.entries(refusals)) {
    expect(await run(lab, id), id).toMatchObject({
      code: 'BLOCKED',
      error: expect.stringContaining(named)
    });
    const { commands } = await lab.ok('list_all_commands', { query: id });
    expect(commands.map((command: { id: string }) => command.id)).not.toContain(
      id
    );
  }
  expect(await notebook.sources()).toEqual(['a', 'b']);
});

test('no command saves where saving is off', async ({ lab, files }) => {
  await lab.open(files.writeNotebook('a.ipynb', ['a']), { kernel: false });
  await lab.setSettings({ disabledTools: ['save_notebook'] });
  for (const id of [
    'notebook:commit-metadata-and-save',
    'notebook:export-to-format'
  ]) {
    expect(await run(lab, id), id).toMatchObject({
      code: 'BLOCKED',
      error: expect.stringContaining('save_notebook')
    });
  }
});

test('files are renamed, copied and deleted, but never over or under the user', async ({
  lab,
  files
}) => {
  const [a, b] = [files.write('a.txt', 'A'), files.write('b.txt', 'B')];
  const rename = (oldPath: string, newPath: string) =>
    run(lab, `${AI}rename-file`, { oldPath, newPath });
  const copy = (sourcePath: string, destinationPath: string) =>
    run(lab, `${AI}copy-file`, { sourcePath, destinationPath });
  const remove = (filePath: string) =>
    run(lab, `${AI}delete-file`, { filePath });
  expect((await rename(a, b)).code).toBe('ALREADY_EXISTS');
  expect((await copy(a, b)).code).toBe('ALREADY_EXISTS');
  expect((await remove('')).code).toBe('INVALID_ARGUMENT');
  expect((await copy(a, files.path('c.txt'))).success).toBe(true);
  expect((await rename(a, files.path('d.txt'))).success).toBe(true);
  expect((await remove(b)).success).toBe(true);
  expect(files.list()).toEqual(['c.txt', 'd.txt']);

  const notebook = await openNotebook(
    lab,
    files.writeNotebook('n.ipynb', ['x'])
  );
  await notebook.edit(0, ' = 1');
  expect((await remove(notebook.path)).code).toBe('CONFLICT');
  expect((await remove(files.folder)).code).toBe('CONFLICT');
  expect((await rename(notebook.path, files.path('m.ipynb'))).success).toBe(
    true
  );
  expect(
    (
      await lab.ok('read_cell', {
        notebookPath: files.path('m.ipynb'),
        cellId: 'c0'
      })
    ).cell.source
  ).toBe('x = 1');
});

test('a closed notebook moves into a new folder, and its kernel follows', async ({
  lab,
  files,
  jupyter
}) => {
  const oldPath = files.writeNotebook('a.ipynb', ['x = 7']);
  const newPath = files.path('archive/a.ipynb');
  await lab.settle(lab.call('run_cell', { notebookPath: oldPath, all: true }));
  expect(await run(lab, `${AI}rename-file`, { oldPath, newPath })).toEqual({
    success: true,
    result: { success: true }
  });
  expect(
    await lab.ok('run_code', { notebookPath: newPath, code: 'x' })
  ).toEqual({ success: true, output: '7' });
  expect(await jupyter.api('GET', 'api/sessions')).toMatchObject([
    { path: newPath }
  ]);
});

test('a kernel with no notebook is started, used and shut down', async ({
  lab
}) => {
  const { kernelId } = (await lab.settle(run(lab, `${AI}start-kernel`))).result;
  await lab.ok('run_code', { kernelId, code: 'x = 1' });
  await lab.settle(lab.call('restart_kernel', { kernelId }));
  expect((await lab.call('run_code', { kernelId, code: 'x' })).errorName).toBe(
    'NameError'
  );
  expect((await run(lab, `${AI}shutdown-kernel`, { kernelId })).success).toBe(
    true
  );
  expect((await lab.call('run_code', { kernelId, code: '1' })).code).toBe(
    'NOT_FOUND'
  );
});

test("a call's dialog is answered, but never with a button that loses work", async ({
  lab,
  files
}) => {
  const notebook = await openNotebook(
    lab,
    files.writeNotebook('a.ipynb', ['x'])
  );
  await notebook.edit(0, ' = 1');
  const closing = await run(lab, 'application:close');
  expect(closing).toMatchObject({
    status: 'pending',
    dialog: { title: 'Save your work', buttons: ['Cancel', 'Discard', 'Save'] }
  });
  for (const button of ['Discard', 'discard', '1', 1]) {
    expect((await lab.call('answer_dialog', { button })).code).toBe('BLOCKED');
  }
  expect((await lab.call('answer_dialog', { button: 'Maybe' })).code).toBe(
    'INVALID_ARGUMENT'
  );
  expect((await lab.call('answer_dialog', { button: 'Save' })).success).toBe(
    true
  );
  await expect
    .poll(() => files.peekNotebook('a.ipynb')?.cells[0].source)
    .toBe('x = 1');
  expect((await lab.call('answer_dialog', { button: 'Save' })).code).toBe(
    'NOT_FOUND'
  );
});

test('a command that shows an error has failed', async ({ lab }) => {
  const opening = await run(lab, 'filebrowser:open-path', { path: 'nowhere' });
  expect(opening.dialog.buttons).toHaveLength(1);
  expect(await lab.call('answer_dialog', { button: 0 })).toMatchObject({
    code: 'COMMAND_FAILED',
    error: expect.stringContaining('nowhere')
  });
});

test('a dialog that is cancelled declines its call', async ({ lab, files }) => {
  await lab.open(files.write('a.txt', ''), { kernel: false });
  const saving = await run(lab, 'docmanager:save-as');
  await lab.page.getByRole('button', { name: 'Cancel' }).click();
  expect((await lab.settle(saving)).code).toBe('DECLINED');
  await run(lab, 'docmanager:save-as');
  expect((await lab.call('answer_dialog', { button: 'Cancel' })).code).toBe(
    'DECLINED'
  );
});

test("the user's own dialog can only be dismissed, and several need an id", async ({
  lab,
  files
}) => {
  await lab.open(files.write('a.txt', ''), { kernel: false });
  await lab.page.evaluate(
    () => void window.jupyterapp.commands.execute('docmanager:save-as')
  );
  await lab.page.locator('.jp-Dialog').waitFor();
  expect((await lab.call('answer_dialog', { button: 'Save' })).code).toBe(
    'BLOCKED'
  );

  const queued = await run(lab, 'help:about');
  expect(queued.dialog).toMatchObject({ queued: true });
  const { code, dialogs } = await lab.call('answer_dialog', {
    button: 'Cancel'
  });
  expect(code).toBe('INVALID_ARGUMENT');
  expect(
    await lab.ok('answer_dialog', {
      button: 'Cancel',
      dialogId: dialogs[0].dialogId
    })
  ).toMatchObject({ dismissed: true });
  await lab.ok('answer_dialog', { button: 0 });
  expect((await lab.settle(queued)).success).toBe(true);
  expect(await lab.dialogs()).toEqual([]);
});
