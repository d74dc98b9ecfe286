import { expect, openNotebook, sourcesOf, test } from '../support';
import { button, openAgentPanel, replacing } from '../support/looks';

const CARD = '.jp-WebMCP-card';
const MARK = '.jp-WebMCP-mark:visible';

test('"Ask for a new edit" applies and runs nothing, though the edit fits again', async ({
  lab,
  files
}) => {
  await lab.setSettings({ reviewEdits: true });
  const panel = await openAgentPanel(lab);
  const content = 'open("ran", "w").close()';
  for (const [name, change, refusals] of [
    ['whole', { content }, ['STALE_CELL', 'DECLINED']],
    [
      'part',
      { find: 'a = 1', replace: content },
      ['STALE_CELL', 'NOT_FOUND', 'DECLINED']
    ]
  ] as const) {
    const notebookPath = files.writeNotebook(`${name}.ipynb`, ['a = 1']);
    const notebook = await openNotebook(lab, notebookPath);
    const target = { notebookPath, cellId: 'c0' };
    const { sourceHash } = (await lab.ok('read_cell', target)).cell;
    const call = await lab.call('run_cell', {
      ...target,
      ...change,
      ...('content' in change && { sourceHash })
    });
    await notebook.type(0, '');
    await lab.page.keyboard.press('Backspace');
    await expect(panel).toContainText('no longer fits');

    await lab.command('application:close');
    await lab.page.locator('.jp-Dialog-button', { hasText: 'Discard' }).click();
    await expect(lab.page.locator('.jp-NotebookPanel')).toHaveCount(0);
    await button(panel, 'Ask for a new edit').click();
    expect.soft(refusals, name).toContain((await lab.settle(call)).code);
    expect
      .soft(sourcesOf(files.readNotebook(`${name}.ipynb`)), name)
      .toEqual(['a = 1']);
  }
  expect(files.exists('ran')).toBe(false);
});

test('a proposal made while the user types says all that it does', async ({
  lab,
  files
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', ['a', 'b', 'c']);
  const notebook = await openNotebook(lab, notebookPath);
  const card = lab.page.locator(CARD);
  const remove = (cellId: string) => ({ action: 'delete', cellId });
  const edit = { action: 'edit', cellId: 'c1', find: 'b', replace: 'B' };
  for (const [edits, title, effects] of [
    [
      ['c0', 'c1', 'c2'].map(remove),
      /3 changes/,
      ['deleted', 'deleted', 'deleted']
    ],
    [[edit, remove('c2')], /2 changes/, ['edited', 'deleted']],
    [[remove('c1')], /^(?!.*wants to change the cell)/, ['deleted']]
  ] as const) {
    await notebook.type(1, '!');
    const { notebookHash } = await lab.ok('read_notebook', { notebookPath });
    const call = await lab.call('execute_command', {
      command_id: 'jupyter-webmcp:edit-notebook',
      args: { notebookPath, notebookHash, edits }
    });
    expect.soft(await card.getByRole('status').innerText()).toMatch(title);
    const shown = await card.locator('.jp-WebMCP-changeTitle').allInnerTexts();
    expect
      .soft(shown.map(text => text.replace(/^Cell \d+: /, '')))
      .toEqual(effects);
    await card.getByRole('button', { name: /^(Keep mine|Decline)$/ }).click();
    expect((await lab.settle(call)).code).toBe('DECLINED');
    await expect(card).toHaveCount(0);
  }
  expect(await notebook.sources()).toEqual(['a', 'b!!!', 'c']);
});

test("undoing the older of two edits leaves the cell's mark, for the newer", async ({
  lab,
  files
}) => {
  const path = files.writeNotebook('a.ipynb', ['a = 1\n\n\n\nb = 2']);
  const notebook = await openNotebook(lab, path);
  const panel = await openAgentPanel(lab);
  await lab.ok('edit_cell', replacing(path, 'c0', '1', '10'));
  await lab.ok('edit_cell', replacing(path, 'c0', '2', '20'));
  const undo = (row: number) =>
    button(panel.locator('.jp-WebMCP-call').nth(row), 'Undo this change');
  await undo(1).click();
  await expect(undo(1)).toHaveCount(0);
  expect(await notebook.sources()).toEqual(['a = 1\n\n\n\nb = 20']);

  await expect(notebook.cell(0).locator(MARK)).toBeVisible();
  await notebook.cell(0).locator(MARK).click();
  const dialog = lab.page.locator('.jp-Dialog-content');
  await expect(dialog.locator('del')).toHaveText(['b = 2']);
  await expect(dialog.locator('ins')).toHaveText(['b = 20']);
  await button(dialog, 'Close').click();
  await undo(0).click();
  await expect(lab.page.locator(MARK)).toHaveCount(0);
  expect(await notebook.sources()).toEqual(['a = 1\n\n\n\nb = 2']);
});

for (const cellType of ['code', 'markdown']) {
  test(`Undo all finds the agent's ${cellType} cells after a cut and paste`, async ({
    lab,
    files
  }) => {
    const { page } = lab;
    const notebookPath = files.writeNotebook('a.ipynb', [
      { cell_type: cellType, source: 'old' },
      'mine'
    ]);
    const notebook = await openNotebook(lab, notebookPath);
    await lab.ok('edit_cell', replacing(notebookPath, 'c0', 'old', 'edited'));
    await lab.ok('add_cell', {
      notebookPath,
      content: 'added',
      cellType,
      position: 'start'
    });
    const band = page.locator('.jp-WebMCP-band');
    await band.waitFor();
    const select = (index: number) =>
      notebook.evaluate(({ content }, index) => {
        content.activeCellIndex = index;
      }, index);
    for (let moved = 0; moved < 2; moved++) {
      await select(0);
      await lab.command('notebook:cut-cell');
      await select(1);
      await lab.command('notebook:paste-cell-below');
    }
    // A code cell keeps its id only the first time that it is pasted.
    await lab.command('notebook:delete-cell');
    expect(await notebook.sources()).toEqual(['mine', 'added']);
    await select(1);
    await lab.command('notebook:paste-cell-below');
    expect(await notebook.sources()).toEqual(['mine', 'added', 'edited']);

    await button(band, 'Undo all…').click();
    await button(page, 'Undo All').click();
    await expect.poll(() => notebook.sources()).toEqual(['mine', 'old']);
    await expect(band).toHaveCount(0);
  });
}
