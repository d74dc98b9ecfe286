import type { App, Files } from '../support';
import { expect, startRun, test, waitForFile } from '../support';
import { freeze, Network } from '../support/faults';
import { numbers, openInTab, shownText, storedText } from '../support/longRun';

/** A cell that prints a line a second, and two more. */
function writeLongRun(files: Files, seconds: number) {
  const notebookPath = files.writeNotebook('a.ipynb', [
    `import time\nfor i in range(${seconds}): print(i, flush=True); time.sleep(1)`,
    'print("second")',
    'print("third")'
  ]);
  return {
    notebookPath,
    printed: [numbers(seconds), 'second\n', 'third\n'],
    start: (agent: App) =>
      startRun(agent, 'run_cell', { notebookPath, all: true }),
    /** Waits until the file has this line. */
    reach: (line: number) =>
      expect
        .poll(() => storedText(files)?.[0], { timeout: seconds * 1000 })
        .toContain(numbers(line + 1))
  };
}

const DONE = { success: true, ran: 3 };
const CATCH_UP = { timeout: 60_000 };

test.setTimeout(240_000);

test('a 120 s cell and two more survive a reload and then a closed tab', async ({
  lab,
  files,
  jupyter,
  openApp
}) => {
  const { notebookPath, printed, start, reach } = writeLongRun(files, 120);
  const open = () => openApp(jupyter.pageUrl(`notebooks/${notebookPath}`));
  const tab = await openInTab(lab, open);
  const pending = await start(lab);
  await reach(53);
  await tab.reload();
  await reach(80);
  expect((await shownText(tab))[0]).toContain(numbers(81));
  await tab.page.close();
  expect(await lab.settle(pending)).toMatchObject({ ...DONE, saved: true });
  expect(storedText(files)).toEqual(printed);
  const later = await open();
  await expect.poll(() => shownText(later)).toEqual(printed);
});

test('a tab that is frozen for a part of a run, or to its end, shows every line once', async ({
  lab,
  files,
  jupyter,
  openApp
}) => {
  const { notebookPath, printed, start, reach } = writeLongRun(files, 25);
  const open = () => openApp(jupyter.pageUrl(`notebooks/${notebookPath}`));
  const tab = await openInTab(lab, open);
  const pending = await start(lab);
  const thaw = await freeze(tab);
  await reach(8);
  await thaw();
  await reach(14);
  await expect
    .poll(async () => (await shownText(tab))[0])
    .toContain(numbers(15));
  const thawAgain = await freeze(tab);
  expect(await lab.settle(pending)).toMatchObject({ ...DONE, saved: true });
  expect(storedText(files)).toEqual(printed);
  await thawAgain();
  await expect.poll(() => shownText(tab), CATCH_UP).toEqual(printed);
  expect(storedText(files)).toEqual(printed);
});

test('a page that loses its network for 60 s shows every line once', async ({
  lab,
  files,
  jupyter,
  openApp
}) => {
  const { notebookPath, printed, start, reach } = writeLongRun(files, 70);
  const network = new Network(jupyter);
  const url = new URL(jupyter.pageUrl(`notebooks/${notebookPath}`));
  url.port = new URL(await network.start()).port;
  const tab = await openInTab(lab, () => openApp(url.href));
  const pending = await start(lab);
  await reach(2);
  network.drop();
  await reach(62);
  network.restore();
  expect(await lab.settle(pending)).toMatchObject(DONE);
  await expect.poll(() => shownText(tab), CATCH_UP).toEqual(printed);
  await expect.poll(() => storedText(files)).toEqual(printed);
  network.stop();
});

test("the user's own cell keeps its output when their tab closes", async ({
  lab,
  files,
  jupyter,
  openApp
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', [
    `print(0, flush=True)\n${waitForFile('closed')}\nprint(1)`,
    'pass'
  ]);
  const open = () => openApp(jupyter.pageUrl(`notebooks/${notebookPath}`));
  const tab = await openInTab(lab, open);
  await lab.ok('run_cell', { notebookPath, cellId: 'c1' });
  await tab.page.locator('.jp-InputArea-editor').first().click();
  await tab.page.keyboard.press('Shift+Enter');
  await expect.poll(async () => (await shownText(tab))[0]).toBe('0\n');
  await tab.page.close();
  files.write('closed', '');
  await expect.poll(() => storedText(files)?.[0]).toBe(numbers(2));
});
