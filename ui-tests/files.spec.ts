import { expect, test, type App, type Result } from './support';

async function readAll(lab: App, filePath: string): Promise<Result[]> {
  const pages = [await lab.ok('read_file', { filePath })];
  while (pages.at(-1)!.nextOffset) {
    pages.push(
      await lab.ok('read_file', { filePath, offset: pages.at(-1)!.nextOffset })
    );
  }
  return pages;
}

test('a file is created, read and changed, and never overwritten unseen', async ({
  lab,
  files
}) => {
  const fileName = files.path('src/util.py');
  const { filePath, sourceHash } = await lab.ok('create_file', {
    fileName,
    content: 'a = 1\nb = 2\n'
  });
  expect(
    (await lab.call('create_file', { fileName, content: 'other' })).code
  ).toBe('ALREADY_EXISTS');
  expect(await lab.ok('read_file', { filePath })).toEqual({
    success: true,
    content: 'a = 1\nb = 2\n',
    sourceHash
  });
  expect(
    (await lab.ok('read_file', { filePath, endLine: 1 })).sourceHash
  ).toBeUndefined();
  expect((await lab.ok('read_file', { filePath, startLine: 2 })).content).toBe(
    'b = 2\n'
  );

  const written = await lab.ok('write_file', {
    filePath,
    find: '= 1',
    replace: '= 3'
  });
  files.write('src/util.py', 'a = 9\nb = 2\n');
  const stale = await lab.call('write_file', {
    filePath,
    content: 'mine',
    sourceHash: written.sourceHash
  });
  expect(stale).toMatchObject({
    code: 'STALE_FILE',
    content: 'a = 9\nb = 2\n'
  });
  await lab.ok('write_file', {
    filePath,
    content: 'mine',
    sourceHash: stale.sourceHash
  });
  expect(files.read('src/util.py')).toBe('mine');
  expect(files.list('src')).toEqual(['util.py']);
});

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
  expect((await lab.ok('read_file', { filePath })).content).toBe(
    'first\nline\ntwo mine!'
  );
  expect(files.read('a.txt')).toBe('from outside');
});

test('paging gives every character, within the bound, and the hash last', async ({
  lab,
  files
}) => {
  await lab.setSettings({ maxResultLength: 2000 });
  const content = '😀"\\é'.repeat(1500) + 'line\n'.repeat(900);
  const pages = await readAll(lab, files.write('a.txt', content));
  expect(pages.map(page => page.content).join('')).toBe(content);
  expect(pages.filter(page => page.sourceHash)).toEqual([pages.at(-1)]);
  for (const page of pages) {
    expect(Buffer.byteLength(JSON.stringify(page))).toBeLessThanOrEqual(2000);
    expect(page.content.isWellFormed()).toBe(true);
  }
});

test('the server token is in no result, and cannot be guessed or erased', async ({
  lab,
  files,
  jupyter
}) => {
  const { token } = jupyter;
  const filePath = files.write('a.txt', `url = "?token=${token}"`);
  const read = await lab.ok('read_file', { filePath });
  expect(read.content).toBe('url = "?token=[token]"');
  const { content, sourceHash } = read;
  expect(
    (await lab.call('write_file', { filePath, content, sourceHash })).code
  ).toBe('INVALID_ARGUMENT');
  expect(
    (
      await lab.call('write_file', {
        filePath,
        find: token.slice(0, 9),
        replace: ''
      })
    ).code
  ).toBe('NOT_FOUND');
  expect(
    (
      await lab.ok('list_directory', {
        path: files.folder,
        search: token.slice(0, 9)
      })
    ).entries
  ).toEqual([]);
  expect(
    (await lab.call('write_file', { filePath, find: '=\0', replace: '=' })).code
  ).toBe('INVALID_ARGUMENT');
  await lab.ok('write_file', { filePath, find: 'url', replace: 'link' });
  expect(files.read('a.txt')).toBe(`link = "?token=${token}"`);

  const notebookPath = files.writeNotebook('a.ipynb', [
    'raise ValueError(open("a.txt").read())'
  ]);
  const run = await lab.settle(
    lab.call('run_cell', { notebookPath, all: true })
  );
  expect(run.errorValue).toContain('[token]');
  expect(JSON.stringify(run)).not.toContain(token);
});

test('a folder is listed by pattern, in depth and in pages', async ({
  lab,
  files
}) => {
  const names = Array.from(
    { length: 60 },
    (_, index) => `data/${String(index).padStart(2, '0')}.csv`
  );
  const paths = names.map(name => files.write(name, 'abc'));
  files.write('top.txt', '');
  const path = files.folder;
  expect((await lab.ok('list_directory', { path })).entries).toEqual([
    { path: files.path('data'), type: 'directory' },
    { path: files.path('top.txt'), type: 'file', size: 0 }
  ]);

  await lab.setSettings({ maxResultLength: 1500 });
  const listed: string[] = [];
  for (let offset = 0; offset !== undefined;) {
    const page = await lab.ok('list_directory', {
      path,
      pattern: '*.csv',
      recursive: true,
      offset
    });
    expect(page.entries.length).toBeLessThan(60);
    listed.push(...page.entries.map((entry: Result) => entry.path));
    offset = page.nextOffset;
  }
  expect(listed).toEqual(paths);
});
