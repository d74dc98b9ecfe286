import { pagesOf } from './support/paging';
import type { Result } from './support/world';
import { streamOutput, World } from './support/world';

test('a folder is listed by pattern, in depth and in pages', async () => {
  const world = new World();
  const paths = Array.from({ length: 60 }, (_, index) =>
    world.write(`work/data/${index + 10}.csv`, 'abc')
  );
  world.write('work/top.txt', '');
  world.write('work/.hidden', '');
  world.write('outside.csv', '');
  const path = 'work';
  expect((await world.agent.ok('list_directory', { path })).entries).toEqual([
    { path: 'work/data', type: 'directory' },
    { path: 'work/top.txt', type: 'file', size: 0 }
  ]);

  world.state.setSettings({ maxResultLength: 1500 });
  const pages = await pagesOf(world.agent, 'list_directory', {
    path,
    pattern: '*.csv',
    recursive: true
  });
  expect(pages.length).toBeGreaterThan(1);
  expect(
    pages.flatMap(page => page.entries.map((entry: Result) => entry.path))
  ).toEqual(paths);
});

test("a folder is searched in sources, outputs, files and any window's unsaved text", async () => {
  const world = new World();
  world.page
    .openNotebook(world.writeNotebook('a.ipynb', ['']))
    .type(0, 'needle');
  world.openWindow().openText(world.write('b.txt', '')).text = 'needle';
  world.write('c.py', 'hay\r\nneedle\r\n');
  world.write('d.txt', 'hay');
  world.write('e.ipynb', '{ needle');
  world.writeNotebook('f/a.ipynb', [
    '1',
    'needle()',
    { outputs: [streamOutput('Needle')] }
  ]);
  expect(
    await world.agent.ok('list_directory', {
      search: 'needle',
      recursive: true
    })
  ).toEqual({
    success: true,
    entries: [
      { path: 'a.ipynb', type: 'notebook', cellIds: ['c0'] },
      { path: 'b.txt', type: 'file', lines: [1] },
      { path: 'c.py', type: 'file', lines: [2] },
      { path: 'f/a.ipynb', type: 'notebook', cellIds: ['c1', 'c2'] }
    ],
    note: 'Files not searched, as binary, broken or over 32 MB: 1.'
  });
});

test('notebooks are listed in depth, each with whether it has a kernel', async () => {
  const world = new World();
  world.writeNotebook('a.ipynb', []);
  world.server.start('python3', world.writeNotebook('deep/b.ipynb', []));
  world.write('c.txt', '');
  expect((await world.agent.command('list-notebooks')).notebooks).toEqual([
    { path: 'a.ipynb', hasKernel: false },
    { path: 'deep/b.ipynb', hasKernel: true }
  ]);
});
