import {
  expect,
  openNotebook,
  startRun,
  streamOutput,
  test,
  waitForFile
} from './support';
import {
  button,
  callAs,
  expectAccessible,
  expectNoInjection,
  MARKUP,
  openAgentPanel,
  replacing,
  withServices
} from './support/looks';

const CALL = '.jp-WebMCP-call';

test('the panel lists calls with their outcome, time and code, and jumps to a cell', async ({
  lab,
  files
}) => {
  const sources = Array.from({ length: 60 }, (_, i) => `x = ${i}`);
  const notebookPath = files.writeNotebook('a.ipynb', sources);
  const panel = await openAgentPanel(lab);
  await lab.ok('edit_cell', replacing(notebookPath, 'c50', 'x', 'y'));
  await lab.call('read_cell', { notebookPath, cellId: 'nonsense' });
  const code = `print("${MARKUP}")`;
  await callAs(lab, MARKUP, 'run_code', { notebookPath, code });

  const calls = panel.locator(CALL);
  await expect(calls.nth(0)).toContainText(`${MARKUP} · done · `);
  await expect(calls.nth(0).locator('pre')).toHaveText(code);
  await expect(calls.nth(1)).toHaveText(
    /^read_cella\.ipynbAgent · NOT_FOUND · [\d.]+ m?s$/
  );
  await expectNoInjection(lab.page);
  await button(calls.nth(2), 'a.ipynb').press('Enter');
  const active = lab.page.locator('.jp-Cell.jp-mod-active');
  await expect(active).toContainText('y = 50');
  await expect(active).toBeInViewport();
  await expectAccessible(lab, 'panel', '.jp-WebMCP-panel');

  await withServices(lab, async ({ engine }) => {
    for (let i = 0; i < 250; i++) {
      await engine.call('no_such_tool', {}, { agent: 'Agent' });
    }
  });
  await expect(calls.nth(100)).toContainText('no_such_tool');
  await expect(calls).toHaveCount(200);
  await expect(
    panel.locator('.jp-WebMCP-changed', { hasText: notebookPath })
  ).toHaveCount(1);
});

test('a call that returned pending is not shown as failed', async ({
  lab,
  files
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', [waitForFile('go')]);
  const panel = await openAgentPanel(lab);
  const { pendingId } = await startRun(lab, 'run_cell', {
    notebookPath,
    all: true
  });
  await lab.call('wait_for_result', { pendingId, timeout: 0.1 });
  const wait = panel.locator(CALL).first();
  await expect(wait).toContainText(/^wait_for_result.*returned pending/);
  await expect(wait).toHaveAttribute('data-state', 'done');
  files.write('go', '');
  await lab.settle({ status: 'pending', pendingId });
});

test("undoing all restores the agent's three cells exactly, and keeps the user's edit", async ({
  lab,
  files
}) => {
  const { page } = lab;
  const notebookPath = files.writeNotebook('a.ipynb', [
    'a = 1',
    {
      source: 'print(2)',
      execution_count: 7,
      outputs: [streamOutput('2\n')],
      metadata: { tags: ['keep'], other: 1 }
    },
    'c = 3',
    'd = 4'
  ]);
  const { cells } = files.readNotebook('a.ipynb');
  const notebook = await openNotebook(lab, notebookPath);
  const target = { notebookPath, cellId: 'c1' };
  const { sourceHash } = (await lab.ok('read_cell', target)).cell;
  await lab.ok('edit_cell', replacing(notebookPath, 'c0', '1', '100'));
  await lab.ok('add_cell', { notebookPath, content: 'new', position: 'start' });
  await lab.ok('delete_cell', { ...target, sourceHash });
  const band = page.locator('.jp-WebMCP-band');
  await band.waitFor();
  await notebook.edit(3, '  # mine');

  await button(band, 'Undo all…').click();
  await expect(page.locator('.jp-Dialog')).toContainText('3 calls');
  const answer = await lab.call('answer_dialog', { button: 'Undo All' });
  expect(answer.code).toBe('BLOCKED');
  await button(page, 'Undo All').click();
  await expect(band).toHaveCount(0);
  await expect(page.locator('.jp-WebMCP-mark:visible')).toHaveCount(0);
  await notebook.save();
  cells[3].source += '  # mine';
  expect(files.readNotebook('a.ipynb').cells).toEqual(cells);
});

test('undo brings back the printed lines of a file with a byte-order mark', async ({
  lab,
  files
}) => {
  const outputs = [
    { output_type: 'stream', name: 'stdout', text: ['1\n', '2\n'] }
  ];
  const notebookPath = files.writeNotebook('a.ipynb', [{ outputs }, 'x']);
  files.write('a.ipynb', `\uFEFF${files.read('a.ipynb')}`);
  const target = { notebookPath, cellId: 'c0' };
  await lab.ok('edit_cell', { ...target, cellType: 'raw' });
  await openNotebook(lab, notebookPath);
  const panel = await openAgentPanel(lab);
  await button(panel.locator(CALL).first(), 'Undo this change').click();
  await expect
    .poll(async () => (await lab.ok('read_cell', target)).cell.output)
    .toBe('1\n2');
});

test("undoing one change keeps the user's lines, and says when it cannot", async ({
  lab,
  files
}) => {
  const path = files.writeNotebook('a.ipynb', ['a = 1\n\n\nz = ', 'b = 2']);
  const notebook = await openNotebook(lab, path);
  const panel = await openAgentPanel(lab);
  await lab.ok('edit_cell', replacing(path, 'c0', '1', '10'));
  await lab.ok('edit_cell', replacing(path, 'c1', '2', '20'));
  await lab.page.locator('.jp-WebMCP-band').waitFor();
  await notebook.edit(0, '26');
  await notebook.edit(1, '5');

  const undo = (row: number) =>
    button(panel.locator(CALL).nth(row), 'Undo this change');
  await undo(1).press('Enter');
  await expect(undo(1)).toHaveCount(0);
  await undo(0).click();
  await expect(lab.page.locator('.jp-toast-message')).toContainText(
    '1 cell was left as it is'
  );
  expect(await notebook.sources()).toEqual(['a = 1\n\n\nz = 26', 'b = 205']);
  await lab.page.getByTitle('Hide notification').click();
});

test('the panel pauses all calls and sets levels, and no tool reaches either', async ({
  lab,
  files
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', ['a', 'b']);
  await openNotebook(lab, notebookPath);
  const panel = await openAgentPanel(lab);
  const read = () => lab.call('read_notebook', { notebookPath });
  const pause = panel.getByRole('switch', { name: 'Pause' });
  await pause.press('Space');
  await expect(pause).toBeChecked();
  expect((await read()).code).toBe('BLOCKED');
  await expectAccessible(lab, 'paused', '.jp-WebMCP-panel, .jp-WebMCP-status');
  await pause.press('Space');
  await expect(pause).not.toBeChecked();

  await panel.getByLabel('Cell 1').selectOption('Hidden');
  expect((await read()).hiddenCellCount).toBe(1);
  await panel.getByLabel('a.ipynb', { exact: true }).selectOption('Hidden');
  expect((await read()).code).toBe('NOT_FOUND');
  await expect
    .poll(() => files.peekNotebook('a.ipynb')?.metadata.jupyter_webmcp)
    .toEqual({ access: 'none' });
  await lab.command('notebook:select-all');
  await expect(panel.getByLabel('2 cells')).toHaveValue('');

  const ids = await lab.page.evaluate(() =>
    window.jupyterapp.commands
      .listCommands()
      .filter((id: string) => id.startsWith('jupyter-webmcp-owner:'))
  );
  expect(ids).toHaveLength(6);
  for (const command_id of ids) {
    const { error } = await lab.call('execute_command', { command_id });
    expect(error).toContain('for the owner alone');
  }
});

test('Notebook 7 has the tool list and the panel, and undo follows a notebook to its tab', async ({
  startJupyter,
  openApp
}) => {
  test.slow();
  const jupyter = await startJupyter({ app: 'notebook' });
  const path = jupyter.files.writeNotebook('a.ipynb', ['a = 1', 'b = 2']);
  const tree = await openApp(jupyter.pageUrl('tree'));
  await tree.ok('edit_cell', replacing(path, 'c0', '1', '10'));
  const log = await openAgentPanel(tree);
  await expectAccessible(tree, 'tree', '.jp-WebMCP-panel');

  const tab = await openApp(jupyter.pageUrl(`notebooks/${path}`));
  const { page } = tab;
  await expect(page.locator('.jp-Cell').first()).toContainText('a = 10');
  await button(log, 'Undo this change').click();
  await expect(page.locator('.cm-content').first()).toHaveText('a = 1');

  await tree.ok('edit_cell', replacing(path, 'c1', '2', '20'));
  await expect(page.locator('.jp-WebMCP-mark:visible')).toHaveCount(1);
  await button(page.locator('.jp-WebMCP-band'), 'Show calls').click();
  await expect(page.locator(CALL)).toContainText(['edit_cell']);
  await expectAccessible(tab, 'notebook', '.jp-WebMCP-panel, .jp-WebMCP-band');

  await tab.command('apputils:activate-command-palette');
  await page.locator('.lm-CommandPalette-input').fill('Show WebMCP Tools');
  await expect(page.locator('.lm-CommandPalette-item').first()).toHaveText(
    'Show WebMCP Tools'
  );
  await page.keyboard.press('Enter');
  await expect(page.locator('.jp-WebMCP-tool')).toHaveCount(21);
});
