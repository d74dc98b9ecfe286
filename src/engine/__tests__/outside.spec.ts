import type { ProposalAnswer } from '../ports/engine';
import type { CellSpec } from './support/notebookJson';
import {
  finish,
  HIDDEN,
  pass,
  sourcesOf,
  streamOutput,
  World,
  worldWith
} from './support/world';

const CELLS = ['a = 1\nb = 2', 'print(a)', 'pass'];

function opened(cells: CellSpec[] = CELLS, nbformat_minor = 5) {
  const all = worldWith('open', cells, { nbformat_minor });
  const { world, agent, notebookPath } = all;
  return {
    ...all,
    notebook: all.notebook!,
    call: (tool: string, args: object = {}) =>
      agent.call(tool, { notebookPath, ...args }),
    stored: () => sourcesOf(world.readNotebook(notebookPath)),
    sed: (from: string, to: string) => sed(world, notebookPath, from, to),
    /** Another program changes the file's JSON. */
    outside(change: (json: any) => unknown) {
      const json = world.readNotebook(notebookPath);
      change(json);
      world.write(notebookPath, JSON.stringify(json));
    }
  };
}

function sed(world: World, path: string, from: string, to: string): void {
  world.write(path, world.storage.read(path)!.replace(from, to));
}

async function answer(world: World, type: ProposalAnswer['type']) {
  const [{ id }] = world.activity.proposals;
  await world.engine.owner.answerProposal(id, { type });
  await pass(0);
}

describe.each([5, 4])('a notebook in nbformat 4.%i', minor => {
  test('with no unsaved edits follows its file, and keeps its cells, ids and kernel', async () => {
    const { call, notebook, sed } = opened(CELLS, minor);
    const first = await call('run_cell', { all: true });
    const [models, kernel] = [[...notebook.model.cells], notebook.kernel];
    sed('a = 1', 'a = 7');
    const second = await call('run_cell', { all: true });
    expect(second.cells[1].output).toBe('7');
    expect(second.cells.map((c: any) => c.id)).toEqual(
      first.cells.map((c: any) => c.id)
    );
    notebook.model.cells.forEach((cell, i) => expect(cell).toBe(models[i]));
    expect(notebook.kernel).toBe(kernel);
  });

  test('follows order, types, outputs and metadata, and is then as stored', async () => {
    const { world, call, live, notebook, notebookPath, outside } = opened(
      CELLS,
      minor
    );
    outside(json => {
      const [a, b] = json.cells;
      const text = { cell_type: 'markdown', metadata: {}, source: '# Hi' };
      Object.assign(b, { outputs: [streamOutput('1\n')], execution_count: 3 });
      a.metadata = { slideshow: { slide_type: 'slide' }, tags: ['t'] };
      json.cells = [b, { ...text, id: minor === 5 ? 'new' : undefined }, a];
      json.metadata.title = 'T';
    });
    await call('read_notebook');
    expect(live()).toMatchObject(world.readNotebook(notebookPath));
    expect(notebook.edited).toBe(false);
    expect(notebook.isStale).toBe(false);
  });

  test('merges unsaved edits in other cells and lines, and saves nothing by that', async () => {
    const { call, notebook, sed, sources, stored } = opened(CELLS, minor);
    notebook.edit(0, 'a = 1\nb = 3');
    notebook.insert(3, 'mine');
    sed('a = 1', 'a = 7');
    sed('pass', 'theirs');
    await call('read_notebook');
    const both = ['a = 7\nb = 3', 'print(a)', 'theirs', 'mine'];
    expect(sources()).toEqual(both);
    expect(stored()).toEqual(['a = 7\nb = 2', 'print(a)', 'theirs']);
    notebook.save();
    expect(stored()).toEqual(both);
  });

  test.each([
    ['accept', 'a = 7\nb = 2'],
    ['decline', 'a = 5\nb = 2']
  ] as const)('asks about the same lines: %s', async (type, chosen) => {
    const { world, call, notebook, sed, sources, stored } = opened(
      CELLS,
      minor
    );
    const [{ id: cellId }] = (await call('read_notebook')).cells;
    notebook.edit(0, 'a = 5\nb = 2');
    sed('a = 1', 'a = 7');
    sed('pass', 'theirs');
    for (const [tool, args] of [
      ['read_notebook', {}],
      ['read_cell', { cellId }],
      ['add_cell', { content: 'x' }],
      ['run_cell', { all: true }],
      ['save_notebook', {}]
    ] as const) {
      expect(await call(tool, args)).toMatchObject({
        code: 'CONFLICT',
        error: expect.stringContaining(`cell ${cellId}`)
      });
    }
    expect(sources()).toEqual(['a = 5\nb = 2', 'print(a)', 'theirs']);
    expect(stored()).toEqual(['a = 7\nb = 2', 'print(a)', 'theirs']);
    expect(world.activity.proposals).toMatchObject([
      { kind: 'conflict', anchorId: notebook.model.cells[0].id }
    ]);
    await answer(world, type);
    expect(world.activity.proposals).toEqual([]);
    expect((await call('add_cell', { content: 'x' })).saved).toBe(true);
    expect(stored()).toEqual([chosen, 'print(a)', 'theirs', 'x']);
  });

  test("has another window's copy follow an agent's edit, with the same ids and no word of it", async () => {
    const { world, call, notebook, notebookPath } = opened(CELLS, minor);
    const other = world.openWindow().openNotebook(notebookPath);
    const { cells } = await call('add_cell', { content: 'x = 1' });
    await pass(3000);
    expect(other.sources).toEqual([...CELLS, 'x = 1']);
    expect(world.activity.notebook(notebookPath).changedBy).toEqual(['Agent']);
    notebook.close();
    expect(await call('read_cell', { cellId: cells[0].id })).toMatchObject({
      success: true
    });
  });

  test('tells the user, who can undo the change', async () => {
    const { world, call, notebookPath, outside, sources, stored } = opened(
      CELLS,
      minor
    );
    outside(({ cells }) => {
      cells[0].source = 'a = 7\nb = 2';
      cells.pop();
    });
    await call('read_notebook');
    expect(world.activity.notebook(notebookPath).changedBy).toEqual([
      'Another program'
    ]);
    expect(await world.undo(notebookPath)).toEqual([]);
    expect([sources(), stored()]).toEqual([CELLS, CELLS]);
  });

  test.each([
    ['taken off', ({ cells }: any) => (cells[0].metadata = {})],
    [
      'written anew',
      ({ cells }: any) =>
        Object.assign(cells[0], {
          id: cells[0].id && 'other',
          metadata: {},
          source: 'secret = 2'
        })
    ]
  ])('keeps a cell hidden whose level is %s', async (_, change) => {
    const { world, call, notebookPath, outside } = opened(
      [{ source: 'secret = 1', ...HIDDEN }, 'x'],
      minor
    );
    outside(change);
    expect(JSON.stringify(await call('read_notebook'))).not.toContain('secret');
    await call('add_cell', { content: 'y' });
    expect(world.readNotebook(notebookPath).cells[0]).toMatchObject(HIDDEN);
  });
});

test('a level from outside holds at once, and one that the owner lifts goes in every window', async () => {
  const { world, call, notebook, notebookPath, outside } = opened();
  world.openWindow().openNotebook(notebookPath);
  outside(({ metadata }) => Object.assign(metadata, HIDDEN.metadata));
  expect((await call('read_notebook')).code).toBe('NOT_FOUND');
  await pass(3000);
  notebook.setAccess('write');
  notebook.save();
  await pass(3000);
  expect((await call('read_notebook')).success).toBe(true);
});

test('a question goes when the user settles it by hand, or closes the notebook', async () => {
  const { world, call, notebook, sed } = opened();
  notebook.edit(2, 'mine');
  sed('pass', 'theirs');
  expect((await call('read_notebook')).code).toBe('CONFLICT');
  notebook.edit(2, 'theirs');
  expect((await call('read_notebook')).success).toBe(true);
  expect(world.activity.proposals).toEqual([]);
  notebook.edit(2, 'mine');
  sed('theirs', 'again');
  await pass(3000);
  expect(world.activity.proposals).toHaveLength(1);
  notebook.close();
  await pass(0);
  expect(world.activity.proposals).toEqual([]);
});

test('a write that lands between an edit and its save is merged, not overwritten', async () => {
  const { world, call, sed, stored } = opened();
  world.storage.before = ({ type }) => {
    if (type === 'save' && stored()[2] === 'pass') {
      sed('pass', 'theirs');
    }
  };
  expect((await call('add_cell', { content: 'x' })).saved).toBe(true);
  expect(stored().slice(2)).toEqual(['theirs', 'x']);
});

test("the user's save in the middle of a merge is not taken back", async () => {
  const { world, call, notebook, sed, sources } = opened();
  sed('pass', 'theirs');
  world.inTransit = ({ path }, direction) => {
    if (path[1] === 'followNotebook' && direction === 'request') {
      world.inTransit = () => undefined;
      notebook.revert();
      notebook.edit(2, 'mine');
      notebook.save();
    }
  };
  await call('read_notebook');
  expect(sources()[2]).toBe('mine');
  expect(notebook.isStale).toBe(false);
});

test('a copy with part of a run catches up with the outputs in the file', async () => {
  const { call, live, notebook, outside } = opened();
  notebook.cell(1).setOutputs([streamOutput('1\n') as any]);
  const run = { outputs: [streamOutput('1\n2\n')], execution_count: 1 };
  outside(({ cells }) => Object.assign(cells[1], run));
  await call('read_notebook');
  expect(live().cells[1]).toMatchObject(run);
  expect(notebook.edited).toBe(false);
});

describe.each([
  ['has been moved', undefined, /moved or deleted/],
  ['is empty', '', /empty/],
  ['does not parse', '<<<<<<< HEAD', /not valid JSON/]
])('a notebook whose file %s', (_, content, cause) => {
  test('is not followed, says so, and is not saved over until it is back', async () => {
    const { world, call, notebookPath, sources, stored } = opened();
    const good = world.storage.read(notebookPath)!;
    if (content === undefined) {
      world.storage.move(notebookPath, 'b.ipynb');
    } else {
      world.write(notebookPath, content);
    }
    const note = expect.stringMatching(cause);
    expect(await call('read_notebook')).toMatchObject({ success: true, note });
    for (const tool of ['add_cell', 'run_cell']) {
      expect(await call(tool, { content: '1' })).toMatchObject({
        saved: false,
        note
      });
    }
    expect(await call('save_notebook')).toMatchObject({
      code: 'CONFLICT',
      error: note
    });
    await world.undo(
      notebookPath,
      world.activity.undoable(notebookPath).slice(1)
    );
    await pass(3000);
    expect(world.storage.read(notebookPath)).toBe(content);
    expect(sources()).toEqual([...CELLS, '1']);
    world.write(notebookPath, good.replace('pass', 'theirs'));
    expect((await call('save_notebook')).saved).toBe(true);
    expect(stored().slice(2).sort()).toEqual(['1', 'theirs']);
  });
});

describe('with no call', () => {
  function watched() {
    const all = opened();
    const requests: unknown[] = [];
    all.world.storage.before = request => requests.push(request);
    return { ...all, requests };
  }

  test('an open notebook follows its file within 3 s, until agents have long been quiet', async () => {
    const { call, requests, sed, sources } = watched();
    await pass(10_000);
    expect(requests).toEqual([]);
    await call('get_context');
    sed('pass', 'theirs');
    await pass(3000);
    expect(sources()[2]).toBe('theirs');
    await pass(10 * 60_000);
    requests.length = 0;
    await pass(10_000);
    expect(requests).toEqual([]);
  });

  test('it does so for as long as an agent is connected', async () => {
    const { world, requests, sed, sources } = watched();
    await finish(world.engine.notify({ type: 'agentsConnected', count: 1 }));
    await pass(11 * 60_000);
    sed('pass', 'theirs');
    await pass(3000);
    expect(sources()[2]).toBe('theirs');
    await finish(world.engine.notify({ type: 'agentsConnected', count: 0 }));
    await pass(3000);
    requests.length = 0;
    await pass(10_000);
    expect(requests).toEqual([]);
  });
});

describe('an open text file', () => {
  function openText(content = 'a\nb\nc\n') {
    const world = new World();
    const filePath = world.write('a.txt', content);
    const call = (tool: string, args: object = {}) =>
      world.agent.call(tool, { filePath, ...args });
    return { world, filePath, call, editor: world.page.openText(filePath) };
  }

  test('follows its file, and takes its line ends', async () => {
    const { world, call, editor, filePath } = openText();
    world.write(filePath, 'a\r\nB\r\n');
    expect((await call('read_file')).content).toBe('a\nB\n');
    expect(editor.edited).toBe(false);
    await call('write_file', { find: 'a', replace: 'A' });
    expect(world.storage.read(filePath)).toBe('A\r\nB\r\n');
  });

  test('merges unsaved edits in other lines', async () => {
    const { world, call, editor, filePath } = openText();
    editor.text = 'A\nb\nc\n';
    sed(world, filePath, 'c', 'C');
    await call('write_file', { find: 'b', replace: 'B' });
    expect(world.storage.read(filePath)).toBe('A\nB\nC\n');
  });

  test.each([
    ['accept', 'theirs'],
    ['decline', 'mine']
  ] as const)('asks about the same lines: %s', async (type, chosen) => {
    const { world, call, editor, filePath } = openText('x');
    editor.text = 'mine';
    world.write(filePath, 'theirs');
    expect((await call('read_file')).code).toBe('CONFLICT');
    const change = { find: 'e', replace: 'E' };
    expect((await call('write_file', change)).code).toBe('CONFLICT');
    expect([editor.text, world.storage.read(filePath)]).toEqual([
      'mine',
      'theirs'
    ]);
    await answer(world, type);
    expect((await call('read_file')).content).toBe(chosen);
  });

  test.each([
    ['moved', undefined],
    ['empty', '']
  ])('is not followed or saved over if %s', async (word, content) => {
    const { world, call, filePath } = openText();
    if (content === undefined) {
      world.storage.move(filePath, 'b.txt');
    } else {
      world.write(filePath, content);
    }
    expect(await call('read_file')).toMatchObject({
      content: 'a\nb\nc\n',
      note: expect.stringContaining(word)
    });
    const change = { find: 'a', replace: 'A' };
    expect((await call('write_file', change)).code).toBe('CONFLICT');
    expect(world.storage.read(filePath)).toBe(content);
  });
});
