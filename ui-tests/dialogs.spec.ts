import { expect, openNotebook, test, type App } from './support';

const run = (lab: App, command_id: string, args?: object) =>
  lab.call('execute_command', { command_id, args });
const answer = (lab: App, button: string | number) =>
  lab.call('answer_dialog', { button });

test('no answer to a changed file loses either version', async ({
  lab,
  files
}) => {
  const notebook = await openNotebook(
    lab,
    files.writeNotebook('a.ipynb', ['x'])
  );
  await notebook.edit(0, ' = 1');
  files.writeNotebook('a.ipynb', ['outside']);
  const { dialog } = await run(lab, 'docmanager:save');
  expect(dialog.title).toBe('File Changed');
  for (const button of dialog.buttons.slice(1)) {
    expect((await answer(lab, button)).code, button).toBe('BLOCKED');
  }
  expect((await answer(lab, 'Cancel')).code).toBe('DECLINED');
  expect(await notebook.sources()).toEqual(['x = 1']);
  expect(files.readNotebook('a.ipynb').cells[0].source).toBe('outside');
});

test('no answer ends a kernel', async ({ lab, files }) => {
  const notebookPath = files.writeNotebook('a.ipynb', ['x']);
  await lab.open(notebookPath);
  await lab.ok('run_code', { notebookPath, code: 'x = 7' });
  for (const id of ['kernelmenu:shutdownAll', 'notebook:restart-kernel']) {
    expect((await run(lab, id)).dialog.buttons, id).toHaveLength(2);
    expect((await answer(lab, 1)).code, id).toBe('BLOCKED');
    await answer(lab, 0);
  }
  const { output } = await lab.ok('run_code', { notebookPath, code: 'x' });
  expect(output).toBe('7');
});

test('a dialog does not save what the user is naming, or where saving is off', async ({
  lab,
  files
}) => {
  const notebook = await openNotebook(
    lab,
    files.writeNotebook('a.ipynb', ['x'])
  );
  await run(lab, 'docmanager:save-as');
  await lab.page.locator('.jp-Dialog input').fill(files.path('half'));
  expect((await answer(lab, 'Save')).code).toBe('BLOCKED');
  await answer(lab, 'Cancel');

  await lab.setSettings({ disabledTools: ['save_notebook'] });
  await notebook.edit(0, ' = 1');
  await run(lab, 'application:close');
  expect(await answer(lab, 'Save')).toMatchObject({
    code: 'BLOCKED',
    error: expect.stringContaining('save_notebook')
  });
  await answer(lab, 'Cancel');
  expect(files.readNotebook('a.ipynb').cells[0].source).toBe('x');
});
