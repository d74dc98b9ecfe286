import { CALLS, TAKING_NOTEBOOKS } from './support/everyTool';
import type { CellSpec } from './support/notebookJson';
import {
  addCommands,
  allPaths,
  fileCommands,
  listed
} from './support/pageCommands';
import { refusal } from './support/refusal';
import type { Agent, Result } from './support/world';
import {
  HIDDEN,
  PLACES,
  READ_ONLY,
  sourcesOf,
  streamOutput,
  worldWith
} from './support/world';

const MARKER = 'MARKER_7431';
const SECRET = `secret = "${MARKER}"`;
const notebookPath = 'a.ipynb';

const level = (access: string) => ({
  metadata: { jupyter_webmcp: { access } }
});

async function shownTo(agent: Agent): Promise<string[]> {
  return sourcesOf(await agent.ok('read_notebook', { notebookPath }));
}

/** Each way to change or run one cell. */
function changesOf(cellId: string, sourceHash: string): [string, object][] {
  const target = { notebookPath, cellId };
  return [
    ['edit_cell', { ...target, sourceHash, content: 'z' }],
    ['edit_cell', { ...target, position: 'end' }],
    ['edit_cell', { ...target, tags: [] }],
    ['delete_cell', { ...target, sourceHash }],
    ['run_cell', target]
  ];
}

describe.each(PLACES)('in a notebook that is %s', place => {
  test.each([
    ['cell', READ_ONLY, {}],
    ['notebook', level('write'), READ_ONLY]
  ])(
    'a read-only %s is read, but not changed or run',
    async (_, own, whole) => {
      const { world, agent, live } = worldWith(
        place,
        [{ source: '1', ...own }, '2'],
        whole
      );
      const before = live();
      const { cell } = await agent.ok('read_cell', {
        notebookPath,
        cellId: 'c0'
      });
      expect(cell).toMatchObject({ source: '1', readOnly: true });
      for (const [tool, args] of [
        ...changesOf('c0', cell.sourceHash),
        ['run_cell', { notebookPath, all: true }] as const
      ]) {
        expect(await agent.call(tool, args)).toMatchObject(
          refusal('READ_ONLY')
        );
      }
      expect(live()).toEqual(before);
      expect(world.executed).toEqual([]);
    }
  );

  test('a read-only notebook takes no new cell, and its kernel no code', async () => {
    const { world, agent } = worldWith(place, ['1'], READ_ONLY);
    for (const tool of ['add_cell', 'run_code', 'restart_kernel']) {
      expect(await agent.call(tool, CALLS[tool](notebookPath))).toMatchObject(
        refusal('READ_ONLY')
      );
    }
    expect(world.executed).toEqual([]);
  });

  test('the cell beside a read-only one is changed, and the level is saved', async () => {
    const { world, agent } = worldWith(place, ['a', READ_ONLY]);
    await agent.ok('edit_cell', CALLS.edit_cell(notebookPath));
    await agent.ok('save_notebook', { notebookPath });
    expect(world.readNotebook(notebookPath).cells).toMatchObject([
      { source: 'b' },
      READ_ONLY
    ]);
  });

  test('a hidden cell is in no result, and is not run', async () => {
    const error = { ename: MARKER, evalue: MARKER, traceback: [MARKER] };
    const hidden = {
      source: SECRET,
      execution_count: 5,
      outputs: [streamOutput(MARKER), { output_type: 'error', ...error }],
      ...HIDDEN
    };
    const odd = { cell_type: 'markdown', source: `# ${MARKER}`, ...level('?') };
    const { world, agent, live } = worldWith(place, ['1', hidden, odd, '2']);
    const results: Result[] = [];
    const call = async (tool: string, args: object) => {
      results.push(await agent.call(tool, args));
      return results.at(-1)!;
    };

    const read = await call('read_notebook', { notebookPath, outputs: 'full' });
    expect(read).toMatchObject({ cellCount: 4, hiddenCellCount: 2 });
    expect(sourcesOf(read)).toEqual(['1', '2']);
    for (const search of ['MARKER', 'secret', '[5]']) {
      const { cells } = await call('read_notebook', { notebookPath, search });
      expect(cells).toEqual([]);
    }
    const { entries } = await call('list_directory', { search: 'MARKER' });
    expect(entries).toEqual([]);
    expect(await call('run_cell', { notebookPath, all: true })).toMatchObject({
      success: true,
      hiddenCellCount: 2
    });
    for (const cellId of ['c1', 'c2']) {
      for (const [tool, args] of [
        ...changesOf(cellId, 'h0'),
        ['read_cell', { notebookPath, cellId }] as const,
        ['open_document', { path: notebookPath, cellId }] as const
      ]) {
        expect(await call(tool, args)).toMatchObject(refusal('NOT_FOUND'));
      }
    }
    const { id: kernelId } = world.server.at(notebookPath)!;
    expect((await call('list_variables', { kernelId })).success).toBe(false);
    for (const tool of Object.keys(CALLS)) {
      await call(tool, CALLS[tool](notebookPath));
    }

    expect(JSON.stringify(results)).not.toContain(MARKER);
    expect(world.executed).not.toContain(SECRET);
    expect(live().cells[1]).toMatchObject(hidden);
  });

  test('no tool finds a hidden notebook', async () => {
    const { world, agent } = worldWith(place, [SECRET], HIDDEN);
    for (const tool of TAKING_NOTEBOOKS) {
      const result = await agent.call(tool, CALLS[tool](notebookPath));
      expect({ tool, ...result }).toMatchObject(refusal('NOT_FOUND'));
    }
    expect(
      (await agent.ok('list_directory', { search: 'MARKER' })).entries
    ).toEqual([]);
    expect(world.executed).toEqual([]);
  });

  test.each([
    ['a hidden cell', [HIDDEN], {}],
    ['a read-only cell', [READ_ONLY], {}],
    ['a level of its own', [''], HIDDEN]
  ])('no command takes a notebook with %s', async (_, cells, whole) => {
    const { world, agent } = worldWith(place, cells, whole);
    world.writeNotebook('folder/b.ipynb', cells, whole);
    const ran = addCommands(world.page, 'docmanager:open');
    const { rename, copy, remove } = fileCommands(agent);
    for (const result of [
      await agent.command('docmanager:open', { path: notebookPath }),
      await copy(notebookPath, 'copy.ipynb'),
      await rename(notebookPath, 'copy.ipynb'),
      await remove(`./${notebookPath}/`),
      await copy('folder', 'copy'),
      await remove('folder')
    ]) {
      expect(result).toMatchObject(refusal('BLOCKED', 'restricted'));
    }
    expect(ran).toEqual([]);
    expect(await allPaths(agent)).toEqual([
      notebookPath,
      'folder',
      'folder/b.ipynb'
    ]);
  });
});

test('a checkpoint from before a level was set is out of reach', async () => {
  const { world, agent } = worldWith('closed', [SECRET], HIDDEN);
  const path = world.writeNotebook('.ipynb_checkpoints/a-checkpoint.ipynb', [
    SECRET
  ]);
  const { rename, copy } = fileCommands(agent);
  for (const result of [
    await agent.call('read_notebook', { notebookPath: path }),
    await agent.call('open_document', { path }),
    await copy(path, 'b.ipynb'),
    await rename(path, 'b.ipynb')
  ]) {
    expect(result).toMatchObject(refusal('BLOCKED'));
  }
  const { entries } = await agent.ok('list_directory', {
    search: 'MARKER',
    recursive: true,
    includeHidden: true
  });
  expect(entries).toEqual([]);
});

test('a cell merged with a hidden one is hidden', async () => {
  const { agent, notebook } = worldWith('open', [
    'shown',
    { source: SECRET, ...HIDDEN },
    'other'
  ]);
  const { shared } = notebook!.model;
  shared.transact(() => {
    shared.insertCell(0, { cell_type: 'code', source: `shown\n${SECRET}` });
    shared.deleteCellRange(1, 3);
  });
  expect(await shownTo(agent)).toEqual(['other']);
});

describe.each([
  ['with cell ids', {}],
  ['with no cell ids', { nbformat_minor: 4 }]
])('of the copies of a notebook %s, the strictest holds', (_, format) => {
  const CELLS = ['first', SECRET, 'last'];
  const withSecret = (extra: object): CellSpec[] =>
    CELLS.map(source => (source === SECRET ? { source, ...extra } : source));

  /** The agent's window has a copy from before the level was set, in one of these ways. */
  describe.each([
    'in another window',
    'in another window, and not yet saved',
    'in a window that has closed',
    'in the file, from outside'
  ])('when a level is set %s', way => {
    async function olderCopy(access: 'read' | 'none', index?: number) {
      const { world, agent, notebook } = worldWith('open', CELLS, format);
      if (way.includes('outside')) {
        const [own, whole] = index ? [level(access), {}] : [{}, level(access)];
        const extra = { ...format, ...whole };
        world.writeNotebook(notebookPath, withSecret(own), extra);
      } else {
        const window = world.openWindow();
        const newer = window.openNotebook(notebookPath);
        newer.setAccess(access, index);
        if (!way.includes('not yet')) {
          newer.save();
        }
        if (way.includes('closed')) {
          world.closeWindow(window);
        }
      }
      // Its unsaved work makes it the holder.
      notebook!.edit(0, 'first ');
      return { world, agent, older: notebook! };
    }

    test('a hidden cell is not read, found, selected or run', async () => {
      const { world, agent, older } = await olderCopy('none', 1);
      expect(await shownTo(agent)).toEqual(['first ', 'last']);
      expect(
        (await agent.ok('list_directory', { search: 'MARKER' })).entries
      ).toEqual([]);
      const cellId = older.model.cells[1].id;
      world.page.focus = {
        path: notebookPath,
        isNotebook: true,
        cellId,
        editor: { cursor: { line: 0, column: 0 }, selection: SECRET }
      };
      expect((await agent.ok('get_context')).currentEditor).toEqual({
        path: notebookPath
      });
      expect(
        await agent.call('run_cell', { notebookPath, cellId })
      ).toMatchObject(refusal('NOT_FOUND'));
    });

    test.each([
      ['typed in it', [1], false],
      ['added a cell above it', [], true],
      ['done both', [1], true]
    ])(
      'a cell stays hidden once the user has %s',
      async (_, typedIn, inserts) => {
        const { agent, older } = await olderCopy('none', 1);
        typedIn.forEach(index => older.edit(index, `${SECRET} `));
        if (inserts) {
          older.insert(0, 'new');
        }
        const shown = await shownTo(agent);
        expect(shown.join()).not.toContain(MARKER);
        expect(shown).toContain('last');
      }
    );

    test('a read-only cell is not changed or run', async () => {
      const { agent } = await olderCopy('read', 1);
      const { cells } = await agent.ok('read_notebook', { notebookPath });
      for (const [tool, args] of changesOf(cells[1].id, cells[1].sourceHash)) {
        expect(await agent.call(tool, args)).toMatchObject(
          refusal('READ_ONLY')
        );
      }
    });

    test('a hidden notebook is not found', async () => {
      const { agent } = await olderCopy('none');
      expect(await agent.call('read_notebook', { notebookPath })).toMatchObject(
        refusal('NOT_FOUND')
      );
    });

    test('no command runs that could reach the older copy', async () => {
      const { world, agent } = await olderCopy('none', 1);
      const [reaching, harmless] = ['notebook:copy-cell', 'toc:show-panel'];
      const ran = addCommands(world.page, reaching, harmless);
      expect(await agent.command(reaching)).toMatchObject(
        refusal('BLOCKED', 'restricted access')
      );
      expect(await listed(agent)).not.toContain(reaching);
      await agent.command(harmless);
      expect(ran).toEqual([harmless]);
    });
  });

  test.each([
    ['a cell', withSecret(HIDDEN), {}, 1],
    ['the notebook', CELLS, HIDDEN, undefined]
  ])(
    'a level that is lifted from %s holds until that is saved',
    async (_, cells, whole, index) => {
      const { world, agent, notebook } = worldWith('open', cells, {
        ...format,
        ...whole
      });
      const ran = addCommands(world.page, 'notebook:copy-cell');
      notebook!.setAccess('write', index);
      expect(
        JSON.stringify(await agent.call('read_notebook', { notebookPath }))
      ).not.toContain(MARKER);
      await agent.command('notebook:copy-cell');
      expect(ran).toEqual([]);

      notebook!.save();
      expect(await shownTo(agent)).toEqual(CELLS);
      await agent.command('notebook:copy-cell');
      expect(ran).toHaveLength(1);
    }
  );

  test('a cell that another window rewrote and hid is hidden where it has moved to', async () => {
    const { world, agent, notebook } = worldWith('open', CELLS, format);
    const newer = world.openWindow().openNotebook(notebookPath);
    newer.edit(1, 'rewritten');
    newer.setAccess('none', 1);
    newer.save();
    notebook!.insert(0, 'new');
    expect(await shownTo(agent)).toEqual(['new', 'first', 'last']);
  });

  test('a level that is taken out of the file from outside holds while an open copy has it', async () => {
    const { world, agent } = worldWith('open', withSecret(HIDDEN), format);
    world.writeNotebook(notebookPath, CELLS, format);
    expect(await shownTo(agent)).toEqual(['first', 'last']);
  });

  test('the levels of the file hold while it cannot be read', async () => {
    const { world, agent } = worldWith('open', CELLS, format);
    world.writeNotebook(notebookPath, withSecret(HIDDEN), format);
    expect(await shownTo(agent)).toEqual(['first', 'last']);
    world.write(notebookPath, '{');
    expect(await shownTo(agent)).toEqual(['first', 'last']);
    world.storage.before = () => new Promise(() => undefined);
    expect(await shownTo(agent)).toEqual(['first', 'last']);
  });
});
