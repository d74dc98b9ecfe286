import { expect, openNotebook, test } from './support';
import {
  button,
  callAs,
  expectAccessible,
  expectNoInjection,
  MARKUP,
  replacing
} from './support/looks';

const MARK = '.jp-WebMCP-mark:visible';

test('a running cell names its agent and its time, and the stop button interrupts it', async ({
  lab,
  files
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', [
    'import time; time.sleep(60)',
    '1 + 1'
  ]);
  const notebook = await openNotebook(lab, notebookPath, { kernel: true });
  const run = lab.settle(lab.call('run_cell', { notebookPath, cellId: 'c0' }));
  const label = notebook.cell(0).locator('.jp-WebMCP-running');
  await expect(label).toHaveText(/^running · Agent · [1-9]s$/);
  await expectAccessible(lab, 'running', '.jp-WebMCP-badges, .jp-WebMCP-mark');

  await lab.page.locator('[data-command="notebook:interrupt-kernel"]').click();
  expect((await run).errorName).toBe('KeyboardInterrupt');
  await expect(label).toBeHidden();
  const mark = notebook.cell(0).locator(MARK);
  await expect(mark).toHaveAttribute('title', 'Run by Agent');
  await notebook.edit(0, ' # mine');
  await expect(mark).toHaveCount(0);

  await lab.ok('run_cell', { notebookPath, cellId: 'c1' });
  await expect(notebook.cell(1).locator(MARK)).toHaveCount(1);
  await notebook.type(1, '');
  await lab.page.keyboard.press('Control+Enter');
  await expect(lab.page.locator(MARK)).toHaveCount(0);
});

test('an edit leaves a mark with its diff, and a band; neither is saved', async ({
  lab,
  files
}) => {
  const { page } = lab;
  const notebookPath = files.writeNotebook('a.ipynb', [
    'a = 1\nb = 2\nc = 3',
    { cell_type: 'markdown', source: '# Title' }
  ]);
  const notebook = await openNotebook(lab, notebookPath);
  const edit = (...args: [string, string, string]) =>
    callAs(lab, MARKUP, 'edit_cell', replacing(notebookPath, ...args));
  await edit('c0', 'a = 1', 'a = 10');
  await edit('c0', 'c = 3', MARKUP);
  await edit('c1', 'Title', 'Results');

  const band = page.locator('.jp-WebMCP-band');
  await expect(band).toContainText(`${MARKUP} changed this notebook.`);
  const mark = notebook.cell(0).locator(MARK);
  await expect(mark).toHaveAttribute('title', `Edited by ${MARKUP}`);
  await expectAccessible(lab, 'marks', '.jp-WebMCP-band, .jp-WebMCP-mark');
  await mark.click();
  const dialog = page.locator('.jp-Dialog-content');
  await expect(dialog.locator('del')).toHaveText(['a = 1', 'c = 3']);
  await expect(dialog.locator('ins')).toHaveText(['a = 10', MARKUP]);
  await expectAccessible(lab, 'diff', '.jp-WebMCP-markDiff');
  await expectNoInjection(page);
  await button(dialog, 'Close').click();

  await page.keyboard.press('ArrowDown');
  void lab.command('jupyter-webmcp-owner:show-change');
  await expect(dialog.locator('ins')).toHaveText(['# Results']);
  await button(dialog, 'Close').click();

  await notebook.save();
  const stored = files.readNotebook('a.ipynb');
  expect(stored.cells.map((cell: any) => cell.metadata)).toEqual([{}, {}]);
  expect(JSON.stringify(stored.metadata)).not.toMatch(/webmcp|img/i);

  await notebook.edit(0, ' ');
  await expect(page.locator(MARK)).toHaveCount(1);
  await button(band, 'Dismiss').press('Enter');
  await expect(band).toHaveCount(0);
});

for (const windowingMode of ['contentVisibility', 'full']) {
  test(`a mark on a cell out of view survives opening and moving (${windowingMode})`, async ({
    lab,
    files
  }) => {
    await lab.setSettings(
      { windowingMode },
      '@jupyterlab/notebook-extension:tracker'
    );
    const sources = Array.from({ length: 120 }, (_, i) => `x = ${i}`);
    const notebookPath = files.writeNotebook('long.ipynb', sources);
    await lab.ok('edit_cell', replacing(notebookPath, 'c110', 'x', 'y'));
    const notebook = await openNotebook(lab, notebookPath);
    await expect(lab.page.locator('.jp-WebMCP-band')).toBeVisible();
    await lab.ok('open_document', { path: notebookPath, cellId: 'c110' });
    await expect(notebook.cell(110).locator(MARK)).toBeInViewport();
    await lab.command('notebook:move-cell-down');
    await expect(notebook.cell(111).locator(MARK)).toHaveCount(1);
    await expect(lab.page.locator(MARK)).toHaveCount(1);
  });
}

test('the band waits while the user types, so that their text stays in place', async ({
  lab,
  files
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', ['a = 1', 'b = ']);
  const notebook = await openNotebook(lab, notebookPath);
  await notebook.type(1, '2');
  const before = [await notebook.place(), await notebook.cell(1).boundingBox()];
  await lab.ok('edit_cell', replacing(notebookPath, 'c0', '1', '5'));
  await expect(notebook.cell(0).locator(MARK)).toBeVisible();
  expect([
    await notebook.place(),
    await notebook.cell(1).boundingBox()
  ]).toEqual(before);
  await lab.page.keyboard.press('Escape');
  await expect(lab.page.locator('.jp-WebMCP-band')).toBeVisible();
});

test('the context menu sets access levels, which show, hold and are saved', async ({
  lab,
  files
}) => {
  const { page } = lab;
  const notebookPath = files.writeNotebook('a.ipynb', ['a', 'b', 'c']);
  const notebook = await openNotebook(lab, notebookPath);
  const choose = async (index: number, menu: string, level: string) => {
    await notebook.cell(index).click({ button: 'right' });
    await page.locator('.lm-Menu').getByText(`Agent Access to ${menu}`).click();
    await page.locator('.lm-Menu').getByText(level, { exact: true }).click();
  };
  const stored = () => {
    const { metadata, cells = [] } = files.peekNotebook('a.ipynb') ?? {};
    return [{ metadata }, ...cells].map(each => each.metadata?.jupyter_webmcp);
  };
  const [read, none] = [{ access: 'read' }, { access: 'none' }];

  await choose(0, 'Cell', 'Read-Only');
  await choose(1, 'Cell', 'Hidden');
  await expect(notebook.cell(0)).toContainText('read-only for agents');
  await expect(notebook.cell(1)).toContainText('hidden from agents');
  await expect.poll(stored).toEqual([undefined, read, none, undefined]);
  const edit = async (cellId: string, find: string) =>
    (await lab.call('edit_cell', replacing(notebookPath, cellId, find, 'x')))
      .code;
  expect([await edit('c0', 'a'), await edit('c1', 'b')]).toEqual([
    'READ_ONLY',
    'NOT_FOUND'
  ]);

  await choose(2, 'Notebook', 'Read-Only');
  await expect(page.locator('.jp-NotebookPanel-toolbar')).toContainText(
    'read-only for agents'
  );
  await expectAccessible(lab, 'access', '.jp-WebMCP-accessSign');
  await choose(0, 'Cell', 'Edit and Run');
  await expect(notebook.cell(0)).not.toContainText('agents');
  await expect.poll(stored).toEqual([read, undefined, none, undefined]);

  // The signs show in a page where no agent has called yet.
  await lab.reload();
  await lab.open(notebookPath, { kernel: false });
  await expect(notebook.cell(1)).toContainText('hidden from agents');
});
