import type { Locator } from '@playwright/test';
import { expect, openNotebook, test } from './support';
import { replacing } from './support/looks';

async function shownIn(editor: Locator): Promise<string> {
  return (await editor.locator('.cm-line').allTextContents()).join('\n');
}

test('an open cell shows what it holds, whoever brought in CRLF', async ({
  lab,
  files
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', [
    'a = 1\r\nb = 2\r\nc = 3\r\nd = 4',
    'e = 5'
  ]);
  const notebook = await openNotebook(lab, notebookPath);
  await expect(notebook.cell(0).locator('.cm-line')).toHaveCount(4);
  await lab.ok('edit_cell', replacing(notebookPath, 'c0', 'c = 3', 'c = 9'));
  expect(await shownIn(notebook.cell(0))).toBe('a = 1\nb = 2\nc = 9\nd = 4');
  await lab.ok('edit_cell', replacing(notebookPath, 'c1', '5', '5\r\nf = 6'));
  await lab.ok('add_cell', { notebookPath, content: 'g = 7\r\nh = 8' });
  await lab.page.locator('.jp-WebMCP-band').waitFor();

  const texts = [
    'a = 1\nb = 2\nc = 9\nd = 40',
    'e = 5\nf = 60',
    'g = 7\nh = 80'
  ];
  for (const [index, text] of texts.entries()) {
    await notebook.edit(index, '0');
    expect(await shownIn(notebook.cell(index))).toBe(text);
  }
  expect(await notebook.sources()).toEqual(texts);
});

test('an open file with mixed line ends shows what it holds', async ({
  lab,
  files
}) => {
  const filePath = files.write('a.txt', 'one\rtwo\r\r\nthree\r\nfour');
  await lab.open(filePath, { kernel: false });
  const editor = lab.page.locator('.jp-FileEditor .cm-content');
  await editor.click();
  await lab.page.keyboard.press('Control+End');
  await lab.ok('write_file', { filePath, find: 'three', replace: '3\r\n3' });
  await lab.page.keyboard.type('!');
  expect(await shownIn(editor)).toBe('one\ntwo\n3\n3\nfour!');
  await lab.ok('write_file', { filePath, find: 'one', replace: '1' });
  expect(files.read('a.txt')).toBe('1\rtwo\r\n3\r\n3\r\nfour!');
});
