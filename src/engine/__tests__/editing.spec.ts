import { PromiseDelegate } from '@lumino/coreutils';

import { notebookOf } from './support/notebookJson';
import { allPaths } from './support/pageCommands';
import { refusal } from './support/refusal';
import type { Result } from './support/world';
import {
  finish,
  idle,
  PLACES,
  sourcesOf,
  streamOutput,
  World,
  worldWith
} from './support/world';

describe.each(PLACES)('in a notebook that is %s', place => {
  test('cells are added, rewritten, retyped, tagged, moved and deleted', async () => {
    const kept = {
      source: 'kept',
      execution_count: 3,
      outputs: [streamOutput('out\n')],
      metadata: { custom: { a: 1 } }
    };
    const { world, agent, notebookPath } = worldWith(
      place,
      ['one', kept, 'three'],
      { metadata: { mine: 1 } }
    );
    const ok = (tool: string, args = {}) =>
      agent.ok(tool, { notebookPath, ...args });
    const original = world.readNotebook(notebookPath);
    const added = await ok('add_cell', {
      position: 'start',
      cells: [{ content: '# Title', cellType: 'markdown' }, { content: 'gone' }]
    });
    expect(added).toMatchObject({
      saved: true,
      cells: [{ index: 0 }, { index: 1 }]
    });
    const { id: cellId, sourceHash } = added.cells[1];
    const { cell } = await ok('edit_cell', {
      cellId,
      sourceHash,
      content: 'soon gone'
    });
    await ok('delete_cell', { cellId, sourceHash: cell.sourceHash });
    await ok('edit_cell', { cellId: 'c0', cellType: 'raw', tags: ['t'] });
    const moved = await ok('edit_cell', {
      cellId: 'c2',
      find: 'three',
      replace: '$& 3',
      referenceCellId: 'c0',
      position: 'above'
    });
    expect(moved.cell).toMatchObject({ id: 'c2', index: 1 });
    await ok('save_notebook');

    const stored = world.readNotebook(notebookPath);
    expect(sourcesOf(stored)).toEqual(['# Title', '$& 3', 'one', 'kept']);
    expect(stored.cells[2]).toEqual({
      id: 'c0',
      cell_type: 'raw',
      source: 'one',
      metadata: { tags: ['t'] }
    });
    expect(stored.cells[3]).toEqual(original.cells[1]);
    expect(stored.metadata).toMatchObject(original.metadata);
  });

  test('a new cell goes below its reference, or else at the end', async () => {
    const { agent, notebookPath, sources } = worldWith(place, [...'ABC']);
    for (const args of [
      { content: 'X', referenceCellId: 'c1' },
      { content: 'Y' },
      { content: 'Z' }
    ]) {
      await agent.ok('add_cell', { notebookPath, ...args });
    }
    expect(sources()).toEqual([...'ABXCYZ']);
  });

  test('find must match exactly once', async () => {
    const source = 'value = 1\nprint(value)';
    const { agent, notebookPath, sources } = worldWith(place, [source]);
    const edit = (find: string) =>
      agent.call('edit_cell', {
        notebookPath,
        cellId: 'c0',
        find,
        replace: ''
      });
    expect(await edit('absent')).toMatchObject(refusal('NOT_FOUND'));
    expect(await edit('value')).toMatchObject(
      refusal('INVALID_ARGUMENT', 'lines 1, 2')
    );
    expect(sources()).toEqual([source]);
  });

  test('cells that are not editable or not deletable stay', async () => {
    const { agent, notebookPath, sources } = worldWith(place, [
      { source: 'x', metadata: { editable: false } },
      { source: 'x', metadata: { deletable: false } }
    ]);
    const { cells } = await agent.ok('read_notebook', { notebookPath });
    expect(cells[0].readOnly).toBe(true);
    const target = { notebookPath, sourceHash: cells[0].sourceHash };
    expect(
      await agent.call('edit_cell', { ...target, cellId: 'c0', content: 'y' })
    ).toMatchObject(refusal('READ_ONLY'));
    expect(
      await agent.call('delete_cell', { ...target, cellId: 'c1' })
    ).toMatchObject(refusal('READ_ONLY'));
    expect(sources()).toEqual(['x', 'x']);
  });

  test('edits that arrive together apply in arrival order', async () => {
    const { world, agent, notebookPath, sources } = worldWith(place, ['start']);
    // The earlier a request, the slower it is.
    let milliseconds = 60;
    const slow = () =>
      new Promise(resolve => setTimeout(resolve, Math.max(0, milliseconds--)));
    world.storage.before = world.inTransit = slow;
    const contents = [...'abcdef'];
    await finish(
      Promise.all(
        contents.map(content =>
          agent.send('add_cell', { notebookPath, content })
        )
      )
    );
    expect(sources()).toEqual(['start', ...contents]);
  });

  test('a cell that the user changed is stale, and its neighbours are not', async () => {
    const { agent, notebookPath, rewrite, sources } = worldWith(place, [
      ...'ABC'
    ]);
    const [, b, c] = (await agent.ok('read_notebook', { notebookPath })).cells;
    const edit = ({ id: cellId, sourceHash }: Result, content: string) =>
      agent.call('edit_cell', { notebookPath, cellId, sourceHash, content });
    rewrite(1, 'B mine');
    const stale = await edit(b, 'B2');
    expect(stale).toMatchObject({ code: 'STALE_CELL', source: 'B mine' });
    await edit(c, 'C2');
    expect(sources()).toEqual(['A', 'B mine', 'C2']);
    await edit({ ...b, sourceHash: stale.sourceHash }, 'B3');
    expect(sources()).toEqual(['A', 'B3', 'C2']);
  });

  test('edit_notebook makes all of its edits or none', async () => {
    const { agent, notebookPath, live } = worldWith(place, [
      { source: 'x = 1', outputs: [streamOutput('old')] },
      'unused'
    ]);
    const { notebookHash } = await agent.ok('read_notebook', { notebookPath });
    const edit = (edits: object[]) =>
      agent.command('edit-notebook', { notebookPath, notebookHash, edits });
    const edits = [
      { action: 'edit', cellId: 'c0', content: 'x = 2' },
      { action: 'delete', cellId: 'c1' },
      { action: 'add', content: 'x * 21' },
      { action: 'clear_outputs' }
    ];
    const before = live();
    expect(
      await edit([...edits, { action: 'delete', cellId: 'none' }])
    ).toMatchObject(refusal('NOT_FOUND'));
    expect(live()).toEqual(before);
    await edit(edits);
    expect(sourcesOf(live())).toEqual(['x = 2', 'x * 21']);
    expect(live().cells[0].outputs).toEqual([]);
  });

  test('one call changes several cells, and runs them', async () => {
    const texts = ['tmp = 2', 'untouched', 'print(tmp * 3)', '# Notes'];
    const { world, agent, notebookPath, sources } = worldWith(place, [
      ...texts.slice(0, 3),
      { cell_type: 'markdown', source: texts[3] }
    ]);
    const run = (args: object) =>
      agent.call('run_cell', { notebookPath, ...args });
    const rename = (cellId: string) => ({ cellId, find: 'tmp', replace: 'n' });
    await agent.ok('read_notebook', { notebookPath });
    expect(await run({ edits: [rename('c0'), rename('c1')] })).toMatchObject(
      refusal('NOT_FOUND', 'No edit was made. edits[1]')
    );
    expect(sources()).toEqual(texts);

    const failed = await run({
      edits: [
        rename('c0'),
        { content: 'n // 0' },
        rename('c2'),
        { cellId: 'c3', find: 'Notes', replace: 'Results' }
      ],
      save: true
    });
    const { cells } = await agent.ok('read_notebook', { notebookPath });
    const [first, , third, notes, added] = cells.map(
      ({ id, sourceHash }: Result) => ({ id, sourceHash })
    );
    expect(failed).toMatchObject({
      code: 'EXECUTION_ERROR',
      failedCellId: added.id,
      skipped: ['c2'],
      cells: [first, added, third],
      writtenOnly: [notes],
      saved: true
    });
    expect(failed.cells[2]).toEqual(third);

    expect(
      await run({ cellId: added.id, find: '// 0', replace: '* 21', save: true })
    ).toMatchObject({ success: true, saved: true, cells: [{ output: '42' }] });
    const stored = world.readNotebook(notebookPath);
    expect(sourcesOf(stored)).toEqual([
      'n = 2',
      'untouched',
      'print(n * 3)',
      '# Results',
      'n * 21'
    ]);
    expect(stored.cells[4].outputs).toHaveLength(1);
  });

  test('edits go with a choice of other cells to run, and a wrong choice writes nothing', async () => {
    const { agent, notebookPath } = worldWith(place, [
      'n = 6',
      'n * 1',
      'unrun'
    ]);
    const run = (args: object) =>
      agent.call('run_cell', { notebookPath, ...args });
    const edits = [
      { cellId: 'c1', find: '1', replace: '7' },
      { cellId: 'c2', find: 'unrun', replace: 'n' }
    ];
    expect(await run({ edits, cellIds: ['c0', 'c9'] })).toMatchObject(
      refusal('NOT_FOUND')
    );
    expect(await run({ edits, cellIds: ['c0', 'c1'] })).toMatchObject({
      cells: [{ id: 'c0' }, { id: 'c1', output: '42' }],
      writtenOnly: [{ id: 'c2' }]
    });
    const { cells } = await run({ edits: [{ content: 'n + 1' }], all: true });
    expect(cells.map((cell: Result) => cell.output)).toEqual([
      undefined,
      '42',
      '6',
      '7'
    ]);
  });

  test('run_all keeps the variables unless it restarts', async () => {
    const { agent, notebookPath } = worldWith(place, ['x += 1', 'x * 21']);
    await agent.ok('run_code', { notebookPath, code: 'x = 1' });
    const run = (restart: boolean) =>
      agent.command('run-all', { notebookPath, restart });
    expect((await run(false)).cells[1].output).toBe('42');
    expect((await run(false)).cells[1].output).toBe('63');
    expect((await run(true)).errorName).toBe('NameError');
  });
});

test.each(PLACES.slice(1))(
  'no save of a notebook that is %s overwrites a newer file',
  async place => {
    const { world, agent, notebookPath, rewrite, sources } = worldWith(place, [
      '6'
    ]);
    rewrite(0, '6 * 7');
    world.writeNotebook(notebookPath, ['theirs']);
    expect(await agent.call('save_notebook', { notebookPath })).toMatchObject(
      refusal('CONFLICT')
    );
    expect(
      await agent.call('run_cell', { notebookPath, all: true, save: true })
    ).toMatchObject(refusal('CONFLICT'));
    expect(sourcesOf(world.readNotebook(notebookPath))).toEqual(['theirs']);
    expect(sources()).toEqual(['6 * 7']);
  }
);

test('creating a notebook twice leaves the first intact and no stray file', async () => {
  const world = new World();
  const [first, second] = await finish(
    Promise.all(
      ['first', 'second'].map(content =>
        world.agent.send('create_notebook', {
          name: 'new/a',
          cells: [{ content }]
        })
      )
    )
  );
  expect(first).toMatchObject({ success: true, notebookPath: 'new/a.ipynb' });
  expect(second).toMatchObject(refusal('ALREADY_EXISTS'));
  expect(sourcesOf(world.readNotebook('new/a.ipynb'))).toEqual(['first']);
  expect(await allPaths(world.agent)).toEqual(['new', 'new/a.ipynb']);
});

test.each(PLACES)(
  'the first cell of an empty notebook that is %s has no blank one above it',
  async place => {
    const { agent, notebookPath, sources } = worldWith(place, []);
    await agent.ok('add_cell', { notebookPath, content: 'x' });
    expect(sources()).toEqual(['x']);
  }
);

test('a notebook opened while an edit is being saved gets the edit', async () => {
  const { world, agent, notebookPath } = worldWith('closed', ['A']);
  const saving = new PromiseDelegate<void>();
  world.storage.before = ({ type }) => type === 'save' && saving.promise;
  const edit = agent.send('add_cell', { notebookPath, content: 'B' });
  await idle();
  const notebook = world.page.openNotebook(notebookPath);
  expect(notebook.sources).toEqual(['A']);
  saving.resolve();
  await finish(edit);
  await agent.ok('save_notebook', { notebookPath });
  expect(notebook.sources).toEqual(['A', 'B']);
});

test('an edit to a closed notebook adds nothing that a model would', async () => {
  const world = new World();
  const bare = { ...notebookOf([], { nbformat_minor: 1 }), metadata: {} };
  const notebookPath = world.write('a.ipynb', JSON.stringify(bare));
  await world.agent.ok('add_cell', {
    notebookPath,
    content: 'note',
    cellType: 'markdown'
  });
  expect(world.readNotebook(notebookPath)).toEqual({
    ...bare,
    cells: [{ cell_type: 'markdown', metadata: {}, source: 'note' }]
  });
  expect(world.page.documents).toEqual([]);
  expect(world.server.running).toEqual([]);
});
