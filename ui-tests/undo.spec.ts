import { expect, openNotebook, test } from './support';
import { button, openAgentPanel, replacing } from './support/looks';

const CALL = '.jp-WebMCP-call';
const BAND = '.jp-WebMCP-band';

test('undo changes the block that the agent changed, not one like it', async ({
  lab,
  files
}) => {
  const block = (scale: string) =>
    `plt.figure()\nplt.plot(x)\nplt.yscale("${scale}")\nplt.show()`;
  const source = `${block('log')}\n${block('linear')}`;
  const path = files.writeNotebook('a.ipynb', [source]);
  const notebook = await openNotebook(lab, path);
  const panel = await openAgentPanel(lab);
  await lab.ok('edit_cell', replacing(path, 'c0', 'linear', 'log'));
  await lab.page.locator(BAND).waitFor();
  const mine = '# 1\n# 2\n# 3\n# 4\n';
  await notebook.type(0, '');
  await lab.page.keyboard.press('Control+Home');
  await lab.page.keyboard.type(mine);

  const undo = button(panel.locator(CALL).first(), 'Undo this change');
  await undo.click();
  await expect(undo).toHaveCount(0);
  expect(await notebook.sources()).toEqual([mine + source]);
});

test('undo keeps edits to the lines on either side', async ({ lab, files }) => {
  const path = files.writeNotebook('a.ipynb', ['a = 1\nb = 2\nc = 3']);
  const notebook = await openNotebook(lab, path);
  const panel = await openAgentPanel(lab);
  await lab.ok('edit_cell', replacing(path, 'c0', '2', '20'));
  await lab.page.locator(BAND).waitFor();
  await notebook.type(0, '3');
  await lab.page.keyboard.press('Control+Home');
  await lab.page.keyboard.type('my_');

  await button(panel.locator(CALL).first(), 'Undo this change').click();
  await expect
    .poll(() => notebook.sources())
    .toEqual(['my_a = 1\nb = 2\nc = 33']);
});

test('a cell that is said to be left is left whole, however often one undoes', async ({
  lab,
  files
}) => {
  const { page } = lab;
  const path = files.writeNotebook('a.ipynb', ['a = 1\nb = 2\nc = 3\nd = 4']);
  const notebook = await openNotebook(lab, path);
  await lab.ok('edit_cell', replacing(path, 'c0', '1', '10'));
  await lab.ok('edit_cell', replacing(path, 'c0', '\nd = 4', ''));
  await page.locator(BAND).waitFor();
  await notebook.type(0, '');
  await page.keyboard.press('Control+Home');
  await page.keyboard.type('my_');

  for (let times = 0; times < 2; times++) {
    await button(page.locator(BAND), 'Undo all…').click();
    await button(page, 'Undo All').click();
    const notice = page.locator('.jp-toast-message');
    await expect(notice).toContainText('left as it is');
    expect(await notebook.sources()).toEqual(['my_a = 10\nb = 2\nc = 3']);
    await page.getByTitle('Hide notification').click();
    await expect(notice).toHaveCount(0);
  }
});
