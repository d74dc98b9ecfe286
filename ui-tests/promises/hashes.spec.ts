import {
  expect,
  openNotebook,
  settle,
  sourcesOf,
  startRun,
  waitForFile,
  type Result
} from '../support';
import { test } from '../support/connectorFixtures';

/** Comment lines, as many as fill `length` characters. */
const padding = (length: number) => '# padding\n'.repeat(length / 10);

/** Fails on a hash that comes without the whole text that it stands for. */
function expectNoBareHash(cell: Result, text: string, what: string): void {
  const { source, sourceHash } = cell;
  const isBare = sourceHash !== undefined && source !== text;
  expect.soft(isBare, `${what} gives a hash without its text`).toBe(false);
}

test('what one agent has read gives no hash to another of the same name', async ({
  jupyter,
  lab,
  files,
  startHttpAgent
}) => {
  const long = `${padding(40_000)}long = 1`;
  const notebookPath = files.writeNotebook('a.ipynb', ['a = 1', 'b = 1', long]);
  const notebook = await openNotebook(lab, notebookPath);
  const writer = await startHttpAgent(jupyter.url, jupyter.token);
  const reader = await startHttpAgent(jupyter.url, jupyter.token);
  const firstTwo = { notebookPath, start: 0, end: 2 };
  const [old] = (await writer.ok('read_notebook', firstTwo)).cells;
  await notebook.edit(0, '  # mine');
  await notebook.edit(1, '  # mine');
  const [{ sourceHash }] = (await reader.ok('read_notebook', firstTwo)).cells;
  const run = async (agent: typeof writer, cellId: string) =>
    (await agent.ok('run_cell', { notebookPath, cellId })).cells[0];
  const expectOnlyHash = (cell: Result) =>
    expect([cell.sourceHash, cell.source]).toEqual([sourceHash, undefined]);

  expectOnlyHash(await run(reader, 'c0'));
  expect
    .soft(await run(writer, 'c0'))
    .toMatchObject({ source: 'a = 1  # mine', sourceHash });
  expectOnlyHash(await run(writer, 'c0'));
  expectNoBareHash(await run(writer, 'c2'), long, 'a run of a long cell');

  const { cell } = await writer.ok('edit_cell', {
    notebookPath,
    cellId: 'c1',
    find: '1',
    replace: '2'
  });
  expectNoBareHash(cell, 'b = 2  # mine', 'find and replace');
  expect(
    await writer.call('edit_cell', {
      notebookPath,
      cellId: 'c0',
      content: 'a = 2',
      sourceHash: old.sourceHash
    })
  ).toMatchObject({ code: 'STALE_CELL' });
  expect((await notebook.sources())[0]).toBe('a = 1  # mine');
});

test('after a reload, a run gives the text that the user typed with its hash', async ({
  lab,
  files
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', ['a = 1']);
  await lab.ok('read_notebook', { notebookPath });
  await lab.reload();
  const notebook = await openNotebook(lab, notebookPath);
  await notebook.edit(0, '  # mine');
  const { cells } = await lab.ok('run_cell', { notebookPath, cellId: 'c0' });
  expect(cells).toMatchObject([
    { source: 'a = 1  # mine', sourceHash: expect.any(String) }
  ]);
});

test('a notebookHash stands in only for cells that this agent was shown', async ({
  jupyter,
  lab,
  files,
  startHttpAgent
}) => {
  const sources = ['a = 1', 'b = 2', 'c = 3'];
  const notebookPath = files.writeNotebook('a.ipynb', sources);
  const other = await startHttpAgent(jupyter.url, jupyter.token);
  await other.ok('read_cell', { notebookPath, cellId: 'c1' });
  const edit = async (edit: object) => {
    const first = { notebookPath, start: 0, end: 1 };
    const { notebookHash } = await lab.ok('read_notebook', first);
    return lab.call('execute_command', {
      command_id: 'jupyter-webmcp:edit-notebook',
      args: { notebookPath, notebookHash, edits: [edit] }
    });
  };
  const stored = () => sourcesOf(files.readNotebook('a.ipynb'));

  for (const unseen of [
    { action: 'edit', cellId: 'c1', content: 'read by another' },
    { action: 'delete', cellId: 'c2' }
  ]) {
    expect.soft((await edit(unseen)).code, unseen.action).toBe('STALE_CELL');
  }
  expect(stored()).toEqual(sources);
  await edit({ action: 'edit', cellId: 'c0', content: 'a = 9' });
  expect(stored()).toEqual(['a = 9', 'b = 2', 'c = 3']);
});

test("an agent that collects another's pending run gets no hash without its text", async ({
  jupyter,
  lab,
  files,
  startHttpAgent
}) => {
  const source = `${waitForFile('go')}\nprint("end")`;
  const notebookPath = files.writeNotebook('a.ipynb', [source]);
  const target = { notebookPath, cellId: 'c0' };
  const other = await startHttpAgent(jupyter.url, jupyter.token);
  await lab.ok('read_cell', target);
  const pending = await startRun(lab, 'run_cell', target);
  files.write('go', '');
  const { cells } = await settle(other, pending);
  expect(cells).toMatchObject([{ id: 'c0', output: 'end' }]);
  expectNoBareHash(cells[0], source, 'wait_for_result');
});

test("a file's hash comes once the agent's reads have covered its current text", async ({
  jupyter,
  lab,
  files,
  startHttpAgent
}) => {
  const filePath = files.write('a.txt', 'one\ntwo\nthree\n');
  const other = await startHttpAgent(jupyter.url, jupyter.token);
  const hashOf = async (lines: object) =>
    (await lab.ok('read_file', { filePath, ...lines })).sourceHash;
  await hashOf({ endLine: 2 });
  files.write('a.txt', 'changed\ntwo\nthree\n');
  const { sourceHash } = await other.ok('read_file', { filePath });

  expect.soft(await hashOf({ startLine: 3 }), 'line 3').toBeUndefined();
  expect.soft(await hashOf({ startLine: 2 }), 'lines 2 and 3').toBeUndefined();
  expect.soft(await hashOf({ endLine: 1 }), 'every line').toBe(sourceHash);
  await lab.ok('write_file', { filePath, content: 'new', sourceHash });
  expect(files.read('a.txt')).toBe('new');
});

test('a change to part of an unread text, or its last page, gives no hash', async ({
  lab,
  files
}) => {
  const filePath = files.write('a.txt', 'unread\nold\n');
  const change = { find: 'old', replace: 'new' };
  const written = await lab.ok('write_file', { filePath, ...change });
  expect.soft(written.sourceHash, 'write_file').toBeUndefined();

  const notebookPath = files.writeNotebook('a.ipynb', [
    'unread\nold',
    'unread, and tagged',
    padding(100)
  ]);
  const edit = async (cellId: string, args: object) =>
    (await lab.ok('edit_cell', { notebookPath, cellId, ...args })).cell;
  expectNoBareHash(await edit('c0', change), 'unread\nnew', 'find and replace');
  expectNoBareHash(
    await edit('c1', { tags: ['a'] }),
    'unread, and tagged',
    'a change of tags'
  );
  const end = { notebookPath, cellId: 'c2', offset: 90 };
  const { cell } = await lab.ok('read_cell', end);
  expect(cell.source).toBe(padding(10));
  expect(cell.sourceHash, "a cell's last page").toBeUndefined();
});
