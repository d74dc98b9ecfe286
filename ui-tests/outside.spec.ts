import { renameSync } from 'node:fs';
import { expect, openNotebook, sourcesOf, test, type Files } from './support';

const CELLS = ['a = 1\nb = 2\nc = 3', 'print(a)', 'pass'];
const DOCUMENT_MANAGER = '@jupyterlab/docmanager-extension:plugin';
const CHECKPOINT = '.ipynb_checkpoints/a-checkpoint.ipynb';

function sed(files: Files, name: string, from: string, to: string): void {
  files.write(name, files.read(name).replace(from, to));
}

test("an edit and a run are stored, and the user's checkpoint and own save are as before", async ({
  lab,
  files
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', ['1']);
  const notebook = await openNotebook(lab, notebookPath, { kernel: true });
  const run = await lab.settle(
    lab.call('run_cell', { notebookPath, content: '6 * 7' })
  );
  expect(run.saved).toBe(true);
  expect(files.readNotebook('a.ipynb').cells[1].outputs).toHaveLength(1);
  expect(sourcesOf(files.readNotebook(CHECKPOINT))).toEqual(['1']);
  expect((await lab.ok('get_context')).documents[0].dirty).toBe(false);

  renameSync(files.hostPath(CHECKPOINT), files.hostPath('old'));
  const add = (content: string) =>
    lab.ok('add_cell', { notebookPath, content });
  expect((await add('x')).saved).toBe(true);
  expect(sourcesOf(files.readNotebook(CHECKPOINT))).toEqual(['1', '6 * 7']);

  await Promise.all([add('y'), lab.command('docmanager:save')]);
  expect(await lab.dialogs()).toEqual([]);

  await lab.setSettings({ autosave: false }, DOCUMENT_MANAGER);
  const again = await lab.ok('run_cell', { notebookPath, cellId: 'c0' });
  expect(again.saved).toBe(true);
  await notebook.type(0, '0');
  expect((await add('z')).saved).toBe(false);
  await lab.command('docmanager:save');
  expect((await add('w')).saved).toBe(true);
});

test('an open notebook follows its file, and is merged with what the user is typing', async ({
  lab,
  files
}) => {
  const { page } = lab;
  const notebookPath = files.writeNotebook('a.ipynb', CELLS);
  const notebook = await openNotebook(lab, notebookPath);
  await lab.ok('get_context');
  const html = '<b id="drawn" onclick="1">From outside</b>';
  const data = { 'text/html': html };
  const outputs = [{ output_type: 'display_data', data, metadata: {} }];
  files.writeNotebook('a.ipynb', [
    CELLS[0],
    { source: 'print(b)', outputs, metadata: { trusted: true } },
    CELLS[2]
  ]);
  await expect(page.getByText('Another program changed this')).toBeVisible();
  await expect(page.getByText('From outside')).not.toHaveAttribute('onclick');
  expect((await lab.ok('get_context')).documents[0].dirty).toBe(false);

  await notebook.type(0, '');
  await page.keyboard.press('ArrowUp');
  await page.keyboard.type('0');
  sed(files, 'a.ipynb', 'a = 1', 'a = 1000');
  sed(files, 'a.ipynb', 'c = 3', 'c = 4');
  await lab.ok('read_notebook', { notebookPath });
  await page.keyboard.type('0');
  const merged = ['a = 1000\nb = 200\nc = 4', 'print(b)', 'pass'];
  expect(await notebook.sources()).toEqual(merged);
  await expect(page.locator('.lm-TabBar-tab.jp-mod-dirty')).toBeVisible();
  await lab.command('docmanager:save');
  expect(sourcesOf(files.readNotebook('a.ipynb'))).toEqual(merged);
});

test('following a file keeps the scroll', async ({ lab, files }) => {
  const cells = Array.from({ length: 80 }, (_, i) => `step_${i}_`);
  const notebookPath = files.writeNotebook('a.ipynb', cells);
  const notebook = await openNotebook(lab, notebookPath);
  await notebook.evaluate(({ content }) => content.scrollToItem(50, 'center'));
  const watched = lab.page.getByText('step_50_');
  await expect(watched).toBeInViewport();
  files.writeNotebook('a.ipynb', [
    { id: 'new', source: 'added' },
    ...cells.map((source, i) => ({ id: `c${i}`, source: `${source} + 1` }))
  ]);
  await lab.ok('read_notebook', { notebookPath });
  await expect(lab.page.getByText('Another program changed')).toBeVisible();
  await expect(watched).toContainText('+ 1');
  await expect(watched).toBeInViewport();
});

test('the user is asked at a cell whose lines both have changed', async ({
  lab,
  files
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', CELLS);
  const notebook = await openNotebook(lab, notebookPath);
  await notebook.type(1, ' # mine');
  sed(files, 'a.ipynb', 'print(a)', 'print(b)');
  const read = () => lab.call('read_notebook', { notebookPath });
  expect((await read()).code).toBe('CONFLICT');
  const card = lab.page.locator('.jp-Cell .jp-WebMCP-proposal');
  await expect(card.locator('del')).toHaveText('print(a) # mine');
  await expect(card.locator('ins')).toHaveText('print(b)');
  await card.getByRole('button', { name: 'Keep mine' }).click();
  await expect(card).toBeHidden();
  expect((await read()).cells[1].source).toBe('print(a) # mine');
  await lab.command('docmanager:save');
  expect(files.read('a.ipynb')).toContain('# mine');
});

test('a file that does not parse, or has been moved, is not followed or saved over', async ({
  lab,
  files
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', CELLS);
  const notebook = await openNotebook(lab, notebookPath);
  const add = () => lab.ok('add_cell', { notebookPath, content: 'x' });
  files.write('a.ipynb', '<<<<<<< HEAD');
  expect(await add()).toMatchObject({
    saved: false,
    note: expect.stringContaining('not valid JSON')
  });
  renameSync(files.hostPath('a.ipynb'), files.hostPath('b.ipynb'));
  expect((await add()).note).toContain('moved or deleted');
  const saving = await lab.call('save_notebook', { notebookPath });
  expect(saving.code).toBe('CONFLICT');
  expect(files.exists('a.ipynb')).toBe(false);
  expect(files.read('b.ipynb')).toBe('<<<<<<< HEAD');
  expect(await notebook.sources()).toEqual([...CELLS, 'x', 'x']);
  expect(await lab.dialogs()).toEqual([]);
});

test('an open text file follows its file and its line ends, and the user can undo that', async ({
  lab,
  files
}) => {
  const filePath = files.write('a.txt', 'one\ntwo\n');
  await lab.open(filePath);
  files.write('a.txt', 'one\r\nTWO\r\n');
  const read = async () => (await lab.ok('read_file', { filePath })).content;
  expect(await read()).toBe('one\nTWO\n');
  await lab.ok('write_file', { filePath, find: 'one', replace: '1' });
  expect(files.read('a.txt')).toBe('1\r\nTWO\r\n');
  const undo = lab.page.getByRole('button', { name: 'Undo', exact: true });
  await undo.hover();
  await undo.click();
  await expect.poll(read).toBe('1\ntwo\n');

  files.write('a.txt', '1\nthree\n');
  expect((await lab.call('read_file', { filePath })).code).toBe('CONFLICT');
  await lab.page.getByRole('button', { name: 'Review' }).click();
  const take = lab.page.getByRole('button', { name: 'Take the one on disk' });
  await take.hover();
  await take.click();
  await expect(take).toBeHidden();
  expect(await read()).toBe('1\nthree\n');
});
