import type { Locator } from '@playwright/test';
import { expect, openNotebook, test, type Result } from './support';
import {
  button,
  callAs,
  expectAccessible,
  expectNoInjection,
  MARKUP,
  openAgentPanel,
  replacing
} from './support/looks';

const CARD = '.jp-WebMCP-card';

/** Presses Tab until `target` has the focus, past the cell's own stops. */
async function tabTo(target: Locator): Promise<void> {
  for (let stop = 0; stop < 6; stop++) {
    if (!(await target.evaluate(node => node.matches(':focus')))) {
      await target.page().keyboard.press('Tab');
    }
  }
  await expect(target).toBeFocused({ timeout: 1000 });
}

test('an edit to the cell being typed in waits for Keep mine or Take theirs', async ({
  lab,
  files
}) => {
  const { page } = lab;
  const path = files.writeNotebook('a.ipynb', ['a = 1\nb = ', 'other']);
  const notebook = await openNotebook(lab, path);
  const card = notebook.cell(0).locator(CARD);
  const propose = () => lab.call('edit_cell', replacing(path, 'c0', '1', '9'));

  await notebook.type(0, '2');
  const refused = await propose();
  expect(refused.status).toBe('pending');
  await card.waitFor();
  await expectAccessible(lab, 'typing', CARD);
  await notebook.edit(0, '');
  await tabTo(button(card, 'Compare'));
  await page.keyboard.press('Enter');
  await expect(card.locator('ins')).toHaveText(['a = 9']);
  await page.keyboard.press('Tab');
  await expect(button(card, 'Keep mine')).toBeFocused();
  await page.keyboard.press('Enter');
  expect((await lab.settle(refused)).code).toBe('DECLINED');
  await expect(card).toHaveCount(0);

  // The focus is back in the editor, and typing goes on past the proposal.
  await page.keyboard.type('3');
  const taken = await propose();
  await page.keyboard.type('4');
  await button(card, 'Take theirs').click();
  expect((await lab.settle(taken)).success).toBe(true);
  expect(await notebook.sources()).toEqual(['a = 9\nb = 234', 'other']);
});

test('a proposal shows that it is stale once the user has typed on', async ({
  lab,
  files
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', ['a = ']);
  const notebook = await openNotebook(lab, notebookPath);
  const card = lab.page.locator(CARD);
  const target = { notebookPath, cellId: 'c0' };
  await notebook.type(0, '1');
  const { sourceHash } = (await lab.ok('read_cell', target)).cell;
  const call = await lab.call('edit_cell', {
    ...target,
    sourceHash,
    content: 'theirs'
  });
  await expect(button(card, 'Take theirs')).toBeVisible();
  await lab.page.keyboard.type('2');
  await expect(card).toContainText('no longer fits');
  await lab.page.keyboard.press('Backspace');
  await expect(button(card, 'Take theirs')).toBeVisible();
  await lab.page.keyboard.type('3');
  await expect(button(card, 'Take theirs')).toHaveCount(0);
  await expectAccessible(lab, 'stale', CARD);
  await button(card, 'Ask for a new edit').click();
  expect(await lab.settle(call)).toMatchObject({
    code: 'STALE_CELL',
    source: 'a = 13'
  });
  expect(await notebook.sources()).toEqual(['a = 13']);
});

test('typing through 50 edits of the same cell loses no keystroke', async ({
  lab,
  files
}) => {
  const path = files.writeNotebook('a.ipynb', ['above', 'FIRST\n# ']);
  const notebook = await openNotebook(lab, path);
  const editor = notebook.cell(1).locator('.cm-editor');
  let text = '!';
  await notebook.type(1, text);
  const { y } = (await editor.boundingBox())!;
  const calls: Result[] = [];
  const type = async () => {
    while (calls.length < 50) {
      const word = ` word${text.length}`;
      await lab.page.keyboard.type(word, { delay: 20 });
      text += word;
    }
  };
  const edit = async () => {
    while (calls.length < 50) {
      const args = replacing(path, 'c1', 'FIRST', `edit ${calls.length}`);
      calls.push(await lab.call('edit_cell', args));
    }
  };
  await Promise.all([type(), edit()]);
  expect(calls.map(call => call.status)).toEqual(Array(50).fill('pending'));
  await expect(lab.page.locator(CARD)).toContainText('49 more');
  expect((await editor.boundingBox())!.y).toBe(y);
  expect(await notebook.place()).toMatchObject({ cell: 'c1', focused: true });

  await button(lab.page, '50 proposals').click();
  await button(lab.page, 'Decline all').click();
  expect((await lab.settle(calls[49])).code).toBe('DECLINED');
  await expect(lab.page.locator('.jp-WebMCP-proposal')).toHaveCount(0);
  expect(await notebook.sources()).toEqual(['above', `FIRST\n# ${text}`]);
});

test('under reviewEdits a declined change leaves no trace, and its reason reaches the agent', async ({
  lab,
  files
}) => {
  await lab.setSettings({ reviewEdits: true });
  const notebookPath = files.writeNotebook('a.ipynb', ['a = 1', 'b = 2']);
  const notebook = await openNotebook(lab, notebookPath);
  const state = () => notebook.evaluate(({ model }) => model.toJSON());
  const before = await state();
  const target = { notebookPath, cellId: 'c1' };
  const { sourceHash } = (await lab.ok('read_cell', target)).cell;
  const card = lab.page.locator(CARD);
  const changes: [string, object, string][] = [
    ['add_cell', { notebookPath, content: MARKUP }, 'Cell 3: new code cell'],
    ['add_cell', { notebookPath, position: 'start' }, 'Cell 1: new code cell'],
    ['edit_cell', { ...target, position: 'start' }, 'moved to position 1'],
    ['edit_cell', { ...target, cellType: 'raw' }, 'changed from code to raw'],
    ['delete_cell', { ...target, sourceHash }, 'Cell 2: deleted']
  ];
  for (const [tool, args, shown] of changes) {
    const call = await callAs(lab, MARKUP, tool, args);
    await expect(card).toContainText(`${MARKUP} proposes a change.`);
    await expect(card).toContainText(shown);
    await expectNoInjection(lab.page);
    // In command mode these keys would add and delete cells.
    await card.getByRole('textbox').pressSequentially('add b');
    await lab.page.keyboard.press('Enter');
    expect(await lab.settle(call)).toMatchObject({
      code: 'DECLINED',
      reason: 'add b'
    });
    await expect(card).toHaveCount(0);
  }
  expect(await state()).toEqual(before);
  await expect(lab.page.locator('.jp-WebMCP-band')).toHaveCount(0);
});

test('run_cell with content runs only once it is accepted', async ({
  lab,
  files
}) => {
  await lab.setSettings({ reviewEdits: true });
  const notebookPath = files.writeNotebook('a.ipynb', ['x = 1']);
  await openNotebook(lab, notebookPath, { kernel: true });
  const card = lab.page.locator(CARD);
  const accepted = await lab.call('run_cell', {
    notebookPath,
    content: "open('accepted', 'w').close()\n6 * 7"
  });
  await expect(card).toContainText('accepted');
  const panel = await openAgentPanel(lab);
  await expectAccessible(lab, 'review', `${CARD}, .jp-WebMCP-panel`);
  expect(files.exists('accepted')).toBe(false);
  await button(card, 'Accept and run').press('Space');
  expect((await lab.settle(accepted)).cells[0].output).toBe('42');
  await expect(panel.locator('.jp-WebMCP-proposal')).toHaveCount(0);
});

test('a proposal above the cell being typed in waits, and follows a rename', async ({
  lab,
  files
}) => {
  await lab.setSettings({ reviewEdits: true });
  const path = files.writeNotebook('a.ipynb', ['a = 1', 'b = ']);
  const notebook = await openNotebook(lab, path);
  await notebook.type(1, '2');
  const box = await notebook.cell(1).boundingBox();
  const call = await lab.call('edit_cell', replacing(path, 'c0', '1', '9'));
  await expect(button(lab.page, '1 proposal')).toBeVisible();
  expect(await notebook.cell(1).boundingBox()).toEqual(box);
  await lab.page.keyboard.press('Escape');

  await notebook.evaluate(panel => panel.context.rename('b.ipynb'));
  await button(lab.page.locator(CARD), 'Accept').click();
  expect((await lab.settle(call)).success).toBe(true);
  await expect(notebook.cell(0)).toContainText('a = 9');
  await expect(notebook.cell(0).locator('.jp-WebMCP-mark')).toBeVisible();
});

test('proposals for a closed notebook, and for a new one, are answered in the panel', async ({
  lab,
  files
}) => {
  const { page } = lab;
  await lab.setSettings({ reviewEdits: true });
  const path = files.writeNotebook('closed.ipynb', ['a = 1']);
  const edit = await lab.call('edit_cell', replacing(path, 'c0', '1', '2'));
  const creation = await callAs(lab, MARKUP, 'create_notebook', {
    name: files.path('new'),
    cells: Array.from({ length: 25 }, (_, i) => ({ content: `n = ${i}` }))
  });
  // The first proposal's notification may still be sliding out.
  const toast = page.locator('.Toastify__toast', {
    hasText: `${MARKUP} proposes a change to`
  });
  await expect(toast).toBeVisible();
  await expectNoInjection(page);
  await button(toast, 'Review').click();

  const proposals = page.locator('.jp-WebMCP-panel .jp-WebMCP-proposal');
  await expect(proposals).toContainText(['closed.ipynb', 'new.ipynb']);
  await button(proposals, '5 more cells…').click();
  await expect(proposals.last().locator('ins').last()).toHaveText('n = 24');
  await button(proposals.last(), 'Decline').click();
  expect((await lab.settle(creation)).code).toBe('DECLINED');
  await expect(proposals).toHaveCount(1);
  await button(proposals, 'Accept').click();
  expect((await lab.settle(edit)).saved).toBe(true);
  expect(files.readNotebook('closed.ipynb').cells[0].source).toBe('a = 2');
  expect(files.exists('new.ipynb')).toBe(false);
});
