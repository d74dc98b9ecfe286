import { setServerToken } from '../core/secrets';
import { allPaths } from './support/pageCommands';
import { pagesOf } from './support/paging';
import { refusal } from './support/refusal';
import { PLACES, World } from './support/world';

/** A text file `a.txt` in one of the places that its holder can be. */
function worldWithText(place: (typeof PLACES)[number], text: string) {
  const world = new World();
  const filePath = world.write('a.txt', text);
  const window = place === 'open' ? world.page : world.openWindow();
  const document = place === 'closed' ? undefined : window.openText(filePath);
  return {
    world,
    agent: world.agent,
    filePath,
    document,
    stored: () => world.storage.read(filePath),
    call: (tool: string, args = {}) =>
      world.agent.call(tool, { filePath, ...args })
  };
}

afterEach(() => setServerToken(''));

test('a file is created with its folder, and never over another', async () => {
  const { agent } = new World();
  const create = (content: string) =>
    agent.call('create_file', { fileName: 'src/util.py', content });
  const content = 'a = 1\nb = 2\n';
  const { filePath, sourceHash } = await create(content);
  expect(await create('other')).toMatchObject(refusal('ALREADY_EXISTS'));
  expect(await agent.ok('read_file', { filePath })).toEqual({
    success: true,
    content,
    sourceHash
  });
  expect(await allPaths(agent)).toEqual(['src', 'src/util.py']);
});

describe.each(PLACES)('a file that is %s', place => {
  test('is read by lines, with no hash for a part', async () => {
    const { call } = worldWithText(place, 'a\nb\nc\n');
    const head = await call('read_file', { endLine: 1 });
    expect(head.content).toBe('a\n');
    expect(head.sourceHash).toBeUndefined();
    expect((await call('read_file', { startLine: 3 })).content).toBe('c\n');
  });

  test('is never overwritten unseen', async () => {
    const { world, filePath, document, call, stored } = worldWithText(
      place,
      'a = 1'
    );
    await call('read_file');
    const written = await call('write_file', { find: '1', replace: '3' });
    expect(written.saved).toBe(true);
    expect(stored()).toBe('a = 3');
    if (document) {
      document.text = 'a = 9';
    } else {
      world.write(filePath, 'a = 9');
    }
    const replace = (sourceHash: string) =>
      call('write_file', { content: 'mine', sourceHash });
    const stale = await replace(written.sourceHash);
    expect(stale).toMatchObject({ code: 'STALE_FILE', content: 'a = 9' });
    await replace(stale.sourceHash);
    expect(stored()).toBe('mine');
  });

  test('pages with every character, within the bound, and the hash last', async () => {
    const content = '😀"\\é'.repeat(1500) + 'line\n'.repeat(900);
    const { world, agent, filePath } = worldWithText(place, content);
    world.state.setSettings({ maxResultLength: 2000 });
    const pages = await pagesOf(agent, 'read_file', { filePath });
    expect(pages.map(page => page.content).join('')).toBe(content);
    expect(pages.filter(page => page.sourceHash)).toEqual([pages.at(-1)]);
    for (const page of pages) {
      expect(Buffer.byteLength(JSON.stringify(page))).toBeLessThanOrEqual(2000);
      expect(page.content.isWellFormed()).toBe(true);
    }
  });

  test("does not give the server's token, which cannot be guessed or erased", async () => {
    const token = 'f00d'.repeat(8);
    setServerToken(token);
    const { agent, call, stored } = worldWithText(place, `url = ${token}`);
    const { content, sourceHash } = await call('read_file');
    expect(content).toBe('url = [token]');
    const guess = token.slice(0, 9);
    for (const [args, code] of [
      [{ content, sourceHash }, 'INVALID_ARGUMENT'],
      [{ find: guess, replace: '' }, 'NOT_FOUND'],
      [{ find: ' \0', replace: ' ' }, 'INVALID_ARGUMENT']
    ] as const) {
      expect(await call('write_file', args)).toMatchObject(refusal(code));
    }
    expect(
      (await agent.ok('list_directory', { search: guess })).entries
    ).toEqual([]);
    await call('write_file', { find: 'url', replace: 'link' });
    expect(stored()).toBe(`link = ${token}`);
  });
});

test("a kernel's error does not give the server's token", async () => {
  const token = 'f00d'.repeat(8);
  setServerToken(token);
  const world = new World();
  const notebookPath = world.writeNotebook('a.ipynb', [
    `raise ValueError("${token}")`
  ]);
  const run = await world.agent.call('run_cell', { notebookPath, all: true });
  expect(run.errorValue).toBe('[token]');
  expect(JSON.stringify(run)).not.toContain(token);
});

test.each(PLACES.slice(1))(
  'a file that is %s with unsaved text is not saved over a newer one',
  async place => {
    const { world, filePath, document, call, stored } = worldWithText(
      place,
      'one'
    );
    document!.text = 'one mine';
    world.write(filePath, 'from outside');
    expect(
      await call('write_file', { find: 'one', replace: 'x' })
    ).toMatchObject(refusal('CONFLICT'));
    expect(document!.text).toBe('one mine');
    expect(stored()).toBe('from outside');
  }
);

test.each<[string, (text: string) => string]>([
  ['CRLF', text => text.replaceAll('\n', '\r\n')],
  ['a byte-order mark', text => `\uFEFF${text}`],
  ['no final newline', text => text.trimEnd()]
])('a file with %s is read plain, and keeps its form', async (_, save) => {
  const { call, stored } = worldWithText('closed', save('x = 1\né\n'));
  expect((await call('read_file')).content.trimEnd()).toBe('x = 1\né');
  await call('write_file', { find: 'x = 1\n', replace: 'x = 2\ny = 3\n' });
  expect(stored()).toBe(save('x = 2\ny = 3\né\n'));
});
