import { expect, startRun, test, waitForFile } from './support';
import { numbers, openInTab, shownText, storedText } from './support/longRun';

const printing = (from: number, to: number) =>
  `for i in range(${from}, ${to}): print(i, flush=True); time.sleep(0.02)`;

test('a run goes on through a reload and a closed tab, with every line once', async ({
  lab,
  files,
  jupyter,
  openApp
}) => {
  test.slow();
  const notebookPath = files.writeNotebook('a.ipynb', [
    [
      'import time',
      printing(0, 100),
      waitForFile('reloaded'),
      printing(100, 110),
      waitForFile('seen')
    ].join('\n'),
    `print(input("Name?"), flush=True)\n${waitForFile('closed')}\nprint("after")`,
    'print("last")'
  ]);
  const open = () => openApp(jupyter.pageUrl(`notebooks/${notebookPath}`));
  const tab = await openInTab(lab, open);
  const { pendingId } = await startRun(lab, 'run_cell', {
    notebookPath,
    all: true
  });
  await tab.reload();
  files.write('reloaded', '');
  await expect.poll(() => shownText(tab)).toEqual([numbers(110), '', '']);
  await expect(tab.page.locator('.jp-InputPrompt').first()).toHaveText('[*]:');
  await expect(tab.page.locator('.jp-WebMCP-running').first()).toContainText(
    'running'
  );

  // The new page sends the next cell, and so can answer it.
  files.write('seen', '');
  await tab.page.locator('.jp-Stdin-input').fill('Ada');
  await tab.page.keyboard.press('Enter');
  await expect
    .poll(async () => (await shownText(tab))[1])
    .toMatch(/Ada\s+Ada\n$/);
  await tab.page.close();
  files.write('closed', '');

  const result = await lab.settle({ status: 'pending', pendingId });
  expect(result).toMatchObject({ success: true, ran: 3, saved: true });
  expect(storedText(files)).toEqual([numbers(110), 'Ada\nafter\n', 'last\n']);
  expect(files.readNotebook('a.ipynb').cells).toMatchObject(
    [1, 2, 3].map(execution_count => ({ execution_count }))
  );
});
