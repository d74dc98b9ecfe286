import { expect, test } from './support';

test("an open file is read and changed in its editor, around the user's cursor", async ({
  lab,
  files
}) => {
  const filePath = files.write('a.txt', 'one\r\ntwo');
  await lab.open(filePath, { kernel: false });
  await lab.page.locator('.jp-FileEditor .cm-content').click();
  await lab.page.keyboard.press('Control+End');
  await lab.page.keyboard.type(' mine');
  expect((await lab.ok('read_file', { filePath })).content).toBe(
    'one\ntwo mine'
  );

  expect(
    (
      await lab.ok('write_file', {
        filePath,
        find: 'one',
        replace: 'first\nline'
      })
    ).saved
  ).toBe(true);
  expect(files.read('a.txt')).toBe('first\r\nline\r\ntwo mine');
  await lab.page.keyboard.type('!');
  files.write('a.txt', 'from outside');
  expect(
    (await lab.call('write_file', { filePath, find: 'first', replace: 'x' }))
      .code
  ).toBe('CONFLICT');
  await expect(lab.page.locator('.jp-FileEditor .cm-line')).toHaveText([
    'first',
    'line',
    'two mine!'
  ]);
  expect(files.read('a.txt')).toBe('from outside');
});

test('the server token is masked in a result', async ({
  lab,
  files,
  jupyter
}) => {
  const { token } = jupyter;
  const filePath = files.write('a.txt', `url = "?token=${token}"`);
  const read = await lab.ok('read_file', { filePath });
  expect(read.content).toBe('url = "?token=[token]"');
});

test('a folder is listed with the kinds and sizes of its entries', async ({
  lab,
  files
}) => {
  files.write('data/a.csv', 'abc');
  files.write('top.txt', '');
  const path = files.folder;
  expect((await lab.ok('list_directory', { path })).entries).toEqual([
    { path: files.path('data'), type: 'directory' },
    { path: files.path('top.txt'), type: 'file', size: 0 }
  ]);
});
