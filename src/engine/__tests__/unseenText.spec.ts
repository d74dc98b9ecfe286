import { ALL, replacing, sceneWith } from './support/underway';
import type { Result } from './support/world';
import { World } from './support/world';

test("no result gives the hash of the user's new text without the text", async () => {
  const { agent, notebookPath, rewrite } = sceneWith('open', ['1', '2', '3']);
  await agent.ok('read_notebook', { notebookPath });
  rewrite(0, '10');
  rewrite(1, '2 # mine');
  expect(
    (await agent.ok('edit_cell', replacing('c1', '2', '4'))).cell.source
  ).toBe('4 # mine');
  const { cells } = await agent.ok('run_cell', ALL);
  expect(cells.map(({ source }: Result) => source)).toEqual([
    '10',
    undefined,
    undefined
  ]);
});

test("a notebook's hash from a search does not vouch for the user's new text", async () => {
  const { world, agent, notebookPath } = sceneWith('closed', ['1', '2']);
  await agent.ok('read_notebook', { notebookPath });
  world.writeNotebook(notebookPath, [
    { source: 'mine', execution_count: 1 },
    '2'
  ]);
  const { notebookHash } = await agent.ok('read_notebook', {
    notebookPath,
    search: '2'
  });
  const edits = [
    { action: 'clear_outputs' },
    { action: 'delete', cellId: 'c0' }
  ];
  expect(
    await agent.command('edit-notebook', { notebookPath, notebookHash, edits })
  ).toMatchObject({
    code: 'STALE_CELL',
    source: 'mine'
  });
});

test("what an agent has seen of a file follows a rename, and is not the user's new text", async () => {
  const world = new World();
  const { agent } = world;
  await agent.ok('read_file', { filePath: world.write('a.txt', 'one') });
  await agent.command('jupyterlab-ai-commands:rename-file', {
    oldPath: 'a.txt',
    newPath: 'b.txt'
  });
  const write = (find: string, replace: string) =>
    agent.ok('write_file', { filePath: 'b.txt', find, replace });
  expect(await write('one', 'two')).toHaveProperty('sourceHash');
  world.write('b.txt', 'two, and mine');
  expect(await write('two', 'three')).not.toHaveProperty('sourceHash');
});

test('an outline does not count as having shown a cell', async () => {
  const filler = Array(40).fill(`# ${'word '.repeat(200)}`);
  const { agent, notebookPath, rewrite } = sceneWith('closed', [
    '1',
    ...filler
  ]);
  await agent.ok('read_cell', { notebookPath, cellId: 'c0' });
  rewrite(0, '1 + 1');
  expect(await agent.ok('read_notebook', { notebookPath })).toHaveProperty(
    'outline'
  );
  expect(
    (await agent.ok('run_cell', replacing('c0', '+', '-'))).cells
  ).toMatchObject([{ source: '1 - 1', output: '0' }]);
});
