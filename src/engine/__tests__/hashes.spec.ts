import { PLACES, World, worldWith } from './support/world';

const LONG = `x = 1 # ${'word '.repeat(600)}`;

describe.each(PLACES)('in a notebook that is %s', place => {
  test("another agent's read does not vouch for the user's text", async () => {
    const { world, agent, notebookPath, rewrite } = worldWith(place, [
      '1',
      '2'
    ]);
    await agent.ok('read_notebook', { notebookPath });
    rewrite(0, '1 # mine');
    rewrite(1, LONG);
    await world.newAgent().ok('read_notebook', { notebookPath });
    const { cells } = await agent.ok('run_cell', { notebookPath, all: true });
    expect(cells[0]).toMatchObject({
      source: '1 # mine',
      sourceHash: expect.any(String)
    });
    expect(cells[1]).toEqual({
      id: 'c1',
      note: expect.stringContaining('changed')
    });
  });

  test('after a reload every text counts as unseen', async () => {
    const { world, agent, notebookPath, rewrite } = worldWith(place, [LONG]);
    await agent.ok('read_notebook', { notebookPath });
    rewrite(0, `${LONG} mine`);
    world.restartEngine();
    expect(
      (await agent.ok('run_cell', { notebookPath, cellId: 'c0' })).cells
    ).toEqual([{ id: 'c0' }]);
  });

  test('a hash from before a reload still proves the text', async () => {
    const { world, agent, notebookPath } = worldWith(place, [LONG]);
    const [{ sourceHash }] = (
      await agent.ok('read_notebook', { notebookPath, start: 0 })
    ).cells;
    world.restartEngine();
    const { cell } = await agent.ok('edit_cell', {
      notebookPath,
      cellId: 'c0',
      sourceHash,
      find: 'x',
      replace: 'y'
    });
    expect(Object.keys(cell)).toEqual(['index', 'id', 'sourceHash']);
  });

  test('changing a part, the tags or the place of an unseen cell gives no bare hash', async () => {
    const { agent, notebookPath } = worldWith(place, [LONG, '2']);
    for (const change of [
      { find: 'x =', replace: 'y =' },
      { tags: ['a'] },
      { position: 'end' }
    ]) {
      const { cell } = await agent.ok('edit_cell', {
        notebookPath,
        cellId: 'c0',
        ...change
      });
      expect(cell.sourceHash).toBeUndefined();
    }
  });

  test('a cell that the agent wrote or read has its hash in a run, and no source', async () => {
    const { agent, notebookPath } = worldWith(place, [LONG]);
    await agent.ok('read_notebook', { notebookPath, asText: true });
    await agent.ok('add_cell', { notebookPath, content: `${LONG} more` });
    const { cells } = await agent.ok('run_cell', { notebookPath, all: true });
    expect(cells.map(Object.keys)).toEqual([
      ['id', 'sourceHash'],
      ['id', 'sourceHash']
    ]);
  });

  test('a failed cell comes with its text, however many others are unseen', async () => {
    const { agent, notebookPath } = worldWith(place, [LONG, '1 // 0']);
    const { cells } = await agent.call('run_cell', { notebookPath, all: true });
    expect(cells[0]).toEqual({ id: 'c0' });
    expect(cells[1]).toMatchObject({
      source: '1 // 0',
      sourceHash: expect.any(String)
    });
  });

  test('the last page of a cell has the hash only once every page was read', async () => {
    const { world, agent, notebookPath, rewrite } = worldWith(place, [LONG]);
    world.state.setSettings({ maxResultLength: 2400 });
    const read = (offset?: number) =>
      agent.ok('read_cell', { notebookPath, cellId: 'c0', offset });
    const { nextOffset } = await read();
    rewrite(0, `y${LONG.slice(1)}`);
    expect((await read(nextOffset)).cell).not.toHaveProperty('sourceHash');
    await read();
    expect((await read(nextOffset)).cell).toHaveProperty('sourceHash');
  });

  test('notebookHash stands in only for the cells that this agent was shown', async () => {
    const { world, agent, notebookPath, sources } = worldWith(place, [
      'a = 1',
      'b = 2'
    ]);
    await world.newAgent().ok('read_notebook', { notebookPath });
    const { notebookHash } = await agent.ok('read_notebook', {
      notebookPath,
      end: 1
    });
    const edit = (...edits: object[]) =>
      agent.command('edit-notebook', { notebookPath, notebookHash, edits });
    const partly = { action: 'edit', cellId: 'c1', find: '2', replace: '3' };
    expect(
      await edit(partly, { action: 'delete', cellId: 'c1' })
    ).toMatchObject({ code: 'STALE_CELL', source: 'b = 2' });
    expect(sources()).toEqual(['a = 1', 'b = 2']);
    // The error has shown it.
    await edit(
      { action: 'delete', cellId: 'c0' },
      { action: 'edit', cellId: 'c1', content: 'c' }
    );
    expect(sources()).toEqual(['c']);
  });

  test('a result that another agent collects has no hash', async () => {
    const { world, agent, notebookPath } = worldWith(place, []);
    const pending = await agent.start('run_cell', {
      notebookPath,
      content: 'wait_for("go")'
    });
    world.openGate('go');
    expect(
      (await world.newAgent().settle(pending)).cells[0]
    ).not.toHaveProperty('sourceHash');
    expect((await agent.settle(pending)).cells[0]).toHaveProperty('sourceHash');
  });

  test('a read whose caller has left has shown nothing', async () => {
    const { agent, notebookPath } = worldWith(place, [LONG]);
    const reading = agent.send('read_cell', { notebookPath, cellId: 'c0' });
    reading.cancel();
    await reading;
    expect(
      (await agent.ok('run_cell', { notebookPath, cellId: 'c0' })).cells
    ).toEqual([{ id: 'c0' }]);
  });

  test('a cell that paging left out has not been shown', async () => {
    const { world, agent, notebookPath } = worldWith(place, [LONG, `${LONG}!`]);
    world.state.setSettings({ maxResultLength: 5000 });
    expect(
      (await agent.ok('read_notebook', { notebookPath, start: 0 })).next
    ).toBe(1);
    const { cells } = await agent.ok('run_cell', { notebookPath, all: true });
    expect(cells.map(Object.keys)).toEqual([['id', 'sourceHash'], ['id']]);
  });
});

describe('a text file', () => {
  test('has its hash once the reads of this text cover it, in any order', async () => {
    const world = new World();
    const filePath = world.write('a.txt', 'one\ntwo\nthree\n');
    const read = async (range: object) =>
      (await world.agent.ok('read_file', { filePath, ...range })).sourceHash;
    await read({});
    world.write('a.txt', 'ONE\ntwo\nthree\n');
    expect(await read({ startLine: 3 })).toBeUndefined();
    expect(await read({ endLine: 1 })).toBeUndefined();
    const sourceHash = await read({ startLine: 2, endLine: 2 });
    await world.agent.ok('write_file', {
      filePath,
      sourceHash,
      content: 'new'
    });
    expect(world.storage.read('a.txt')).toBe('new');
  });

  test('that was changed in part has its hash only for an agent that had read it', async () => {
    const world = new World();
    const filePath = world.write('a.txt', 'one two');
    const [reader, other] = [world.agent, world.newAgent()];
    await reader.ok('read_file', { filePath });
    expect(
      await reader.ok('write_file', { filePath, find: 'one', replace: '1' })
    ).toHaveProperty('sourceHash');
    expect(
      await other.ok('write_file', { filePath, find: 'two', replace: '2' })
    ).not.toHaveProperty('sourceHash');
    expect(
      await reader.ok('write_file', { filePath, find: '1', replace: 'I' })
    ).not.toHaveProperty('sourceHash');
  });
});
