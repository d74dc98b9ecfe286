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
});

test('a widget is described, and a disabled command fails', async ({
  lab,
  files
}) => {
  expect((await run(lab, 'notebook:run-cell')).code).toBe('COMMAND_FAILED');
  const path = files.write('a.txt', '');
  expect(await run(lab, 'docmanager:open', { path })).toEqual({
    success: true,
    result: { widget: 'a.txt', path }
  });
});

test('files are renamed, copied and deleted, but never under the user', async ({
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
  expect((await lab.call('answer_dialog', { button: 'Discard' })).code).toBe(
    'BLOCKED'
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
