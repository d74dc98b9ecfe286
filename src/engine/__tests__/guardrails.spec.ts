import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import type { Fields } from '../core/errors';
import { TOOLS } from '../tools';
import { CALLS } from './support/everyTool';
import {
  addCommands,
  addCommandTool,
  AI,
  allPaths,
  fileCommands,
  listed
} from './support/pageCommands';
import { refusal } from './support/refusal';
import { HIDDEN, PLACES, World, worldWith } from './support/world';

const blocked = (reason: string) => refusal('BLOCKED', reason);

test.each(PLACES)(
  'no other tool or command does the job of a disabled one, in a notebook that is %s',
  async place => {
    const { world, agent, notebookPath, sources } = worldWith(place, ['x']);
    const { cells } = await agent.ok('read_notebook', { notebookPath });
    const { sourceHash } = cells[0];
    const edit = { cellId: 'c0', content: 'y', sourceHash };
    const ran = addCommands(world.page, 'notebook:insert-cell-below');
    addCommandTool(world.page, 'alias', 'jupyter-webmcp:edit-cell');
    addCommandTool(world.page, 'insert', 'notebook:insert-cell-below');
    const call = (tool: string, args: object) =>
      agent.call(tool, { notebookPath, ...args });

    world.state.setSettings({ disabledTools: ['{add,edit}_cell'] });
    for (const result of [
      await call('edit_cell', edit),
      await call('alias', edit),
      await call('edit_notebook', { edits: [{ action: 'edit', ...edit }] }),
      await call('run_cell', edit),
      await call('run_cell', { content: 'y' }),
      await call('run_cell', { edits: [edit] }),
      await call('run_cell', { cellId: 'c0', find: 'x', replace: 'y' }),
      await agent.command('edit-cell', { notebookPath, ...edit }),
      await agent.command('notebook:insert-cell-below'),
      await agent.call('insert'),
      await agent.call('create_notebook', {
        name: 'b',
        cells: [{ content: 'y' }]
      })
    ]) {
      expect(result).toMatchObject(blocked('disabledTools'));
    }
    expect([sources(), ran]).toEqual([['x'], []]);

    world.state.setSettings({});
    await call('alias', edit);
    await agent.call('insert');
    expect([sources(), ran.length]).toEqual([['y'], 1]);
  }
);

test.each([
  ['save_notebook', 'notebook:commit-metadata-and-save'],
  ['save_notebook', 'notebook:export-to-format'],
  ['write_file', `${AI}delete-file`],
  ['create_file', 'docmanager:duplicate'],
  ['create_file', 'filebrowser:duplicate']
])('with %s disabled, so is %s', async (tool, id) => {
  const world = new World();
  const ran = addCommands(world.page, id);
  expect(await listed(world.agent, id)).toContain(id);
  world.state.setSettings({ disabledTools: [tool] });
  expect(await world.agent.command(id)).toMatchObject(blocked(tool));
  expect(await listed(world.agent, id)).not.toContain(id);
  expect(ran).toEqual([]);
});

test('a run does not save, and run-all is not listed, where those jobs are disabled', async () => {
  const { world, agent, notebookPath } = worldWith('open', ['1']);
  world.state.setSettings({ disabledTools: ['save_notebook'] });
  expect(
    await agent.call('run_cell', { notebookPath, all: true, save: true })
  ).toMatchObject(blocked('save_notebook'));
  expect(await listed(agent)).toContain('jupyter-webmcp:run-all');
  world.state.setSettings({ disabledTools: ['run_cell'] });
  expect(await listed(agent)).not.toContain('jupyter-webmcp:run-all');
});

test('a blocked command is neither run nor listed, and its tool is blocked too', async () => {
  const { world, agent, notebookPath } = worldWith('closed', ['x']);
  const ids = ['terminal:create-new', 'help:about', 'help:licenses'];
  const ran = addCommands(world.page, ...ids);
  world.state.setSettings({
    blockedCommands: ['terminal:*', `${AI}delete-cell`],
    allowedCommands: ['terminal:*', 'help:licenses']
  });
  expect(await agent.command(ids[0])).toMatchObject(blocked('blockedCommands'));
  for (const id of ['help:about', 'list-notebooks']) {
    expect(await agent.command(id)).toMatchObject(blocked('allowedCommands'));
  }
  await agent.command('help:licenses');
  expect(ran).toEqual(['help:licenses']);
  expect(await listed(agent)).toEqual(ran);
  expect(
    await agent.call('delete_cell', CALLS.delete_cell(notebookPath))
  ).toMatchObject(blocked(`${AI}delete-cell`));
});

test.each(PLACES)(
  'when nothing may run, nothing reaches or starts a kernel for a notebook that is %s',
  async place => {
    const { world, agent, notebookPath } = worldWith(place, ['1']);
    const kernels = world.server.running;
    const ids = ['notebook:run-cell', 'terminal:create-new', 'other:thing'];
    const ran = addCommands(world.page, ...ids);
    world.state.setSettings({ execution: 'none' });
    for (const tool of [
      'run_cell',
      'run_all',
      'run_code',
      'restart_kernel',
      'list_variables',
      'describe_dataframe'
    ]) {
      expect(await agent.call(tool, CALLS[tool](notebookPath))).toMatchObject(
        blocked('execution')
      );
    }
    for (const id of [...ids, `${AI}start-kernel`]) {
      expect(await agent.command(id)).toMatchObject(blocked('execution'));
    }
    await agent.ok('open_document', { path: notebookPath });
    await agent.ok('create_notebook', { name: 'new' });
    expect([ran, world.executed]).toEqual([[], []]);
    expect(world.server.running).toHaveLength(kernels.length);
  }
);

test("no tool reaches the owner's settings files", async () => {
  const world = new World();
  const { agent } = world;
  const { rename, copy, remove } = fileCommands(agent);
  const filePath = world.write(
    'config/jupyter-webmcp/plugin.jupyterlab-settings',
    '{"execution": "none"}'
  );
  const other = world.write('other.json', '{}');
  const before = await allPaths(agent);
  for (const result of [
    await agent.call('write_file', { filePath, find: 'none', replace: 'any' }),
    await agent.call('create_file', { fileName: 'settings/overrides.json' }),
    await remove(filePath),
    await remove('config'),
    await rename('config', 'away'),
    await copy(other, 'overrides.json')
  ]) {
    expect(result).toMatchObject(blocked('only the owner'));
  }
  expect(await allPaths(agent)).toEqual(before);
});

test('no file can be written that would run when a kernel starts', async () => {
  const { agent } = new World();
  for (const fileName of [
    'ipykernel_launcher.py',
    'ipykernel_launcher/__main__.py',
    '.local/share/jupyter/kernels/python3/kernel.json',
    '.ipython/profile_default/startup/a.py',
    '.jupyter/jupyter_server_config.py'
  ]) {
    expect(await agent.call('create_file', { fileName })).toMatchObject(
      blocked('would run')
    );
  }
  await agent.ok('create_file', { fileName: 'kernel.json' });
  expect(await allPaths(agent)).toEqual(['kernel.json']);
});

test('settings that cannot be used close every tool, and say why', async () => {
  const { state, agent } = new World();
  state.setSettings({ disabledTools: 'run_code' });
  for (const { name } of TOOLS) {
    expect(await agent.call(name)).toMatchObject(
      blocked('disabledTools must be of type array')
    );
  }
  state.setSettings({});
  await agent.ok('get_context');
});

test('under review, only the owner switches a kernel or deletes a notebook', async () => {
  const { world, agent, notebookPath } = worldWith('closed', ['x']);
  world.state.setSettings({ reviewEdits: true });
  expect(
    await agent.call('restart_kernel', { notebookPath, kernel: 'bash' })
  ).toMatchObject(blocked('reviews'));
  expect(await fileCommands(agent).remove(notebookPath)).toMatchObject(
    blocked('reviews')
  );
});

describe('the overrides.json from the docs', () => {
  /** The user has the loosest settings, and has made tools of two commands. */
  function deployed(name: string) {
    const file = join(__dirname, `../../../docs/overrides/${name}.json`);
    const overrides = JSON.parse(readFileSync(file, 'utf8'));
    const { world, agent, notebookPath } = worldWith('closed', ['6 * 7']);
    world.state.setSettings(
      {
        execution: 'any',
        disabledTools: [],
        blockedCommands: [],
        allowedCommands: ['*']
      },
      overrides['jupyter-webmcp:plugin']
    );
    addCommands(world.page, 'help:about', 'terminal:create-new');
    addCommandTool(world.page, 'about', 'help:about');
    addCommandTool(world.page, 'terminal', 'terminal:create-new');
    const refused = async (): Promise<string[]> => {
      const names: string[] = [];
      for (const name of [...Object.keys(CALLS), 'about', 'terminal']) {
        const { code } = await agent.call(name, CALLS[name]?.('missing.txt'));
        names.push(...(code === 'BLOCKED' ? [name] : []));
      }
      return names.sort();
    };
    return { world, agent, notebookPath, refused };
  }

  test('for reading only lets a user change and run nothing', async () => {
    const { world, agent, notebookPath, refused } = deployed('read-only');
    const changing = TOOLS.filter(
      ({ name, effect }) => effect !== 'read' && name !== 'open_document'
    ).map(({ name }) => name);
    expect(await refused()).toEqual(
      expect.arrayContaining([
        ...changing,
        'list_variables',
        'describe_dataframe',
        'about',
        'terminal'
      ])
    );
    await agent.ok('open_document', { path: notebookPath });
    await agent.ok('read_notebook', { notebookPath });
    expect(world.server.running).toEqual([]);
  });

  test('for visible cells only runs cells and no other code', async () => {
    const { agent, notebookPath, refused } = deployed('visible-cells-only');
    expect(await refused()).toEqual([
      'about',
      'describe_dataframe',
      'list_variables',
      'run_code',
      'terminal'
    ]);
    const { cells } = await agent.ok('run_cell', { notebookPath, all: true });
    expect(cells[0].output).toBe('42');
  });

  test('for dedicated tools only lets no Jupyter command through', async () => {
    expect(await deployed('dedicated-tools-only').refused()).toEqual([
      'about',
      'execute_command',
      'list_all_commands',
      'terminal'
    ]);
  });
});

describe("another extension's tool", () => {
  function withTool(
    run: (args: Fields, callId: string) => unknown,
    readOnly = false
  ) {
    const world = new World();
    const kind = { type: 'extension', readOnly, runsCode: false } as const;
    world.page.tools.set('theirs', {
      prepare: args => ({ ...kind, args: args as Fields }),
      run
    });
    return { world, agent: world.agent };
  }

  test('has its result bounded', async () => {
    const { agent } = withTool(() => ({ text: 'a'.repeat(100_000) }));
    const long = await agent.ok('theirs');
    expect(long.truncated).toBeDefined();
    expect(JSON.stringify(long).length).toBeLessThanOrEqual(40_000);
  });

  test('is pending with its own message, and then gives its result', async () => {
    const { world, agent } = withTool(async (_, callId) => {
      await world.engine.notify({ type: 'progress', callId, message: 'Soon.' });
      await world.gate('go');
      return { text: 'late' };
    });
    const pending = await agent.start('theirs', {});
    expect(pending.message).toBe('Soon.');
    world.openGate('go');
    expect(await agent.settle(pending)).toEqual({
      success: true,
      text: 'late'
    });
  });

  test.each([
    [{ reviewEdits: true }, false, 'BLOCKED'],
    [{ execution: 'cells' }, false, 'BLOCKED'],
    [{ reviewEdits: true }, true, undefined],
    [{ disabledTools: ['theirs'] }, true, 'BLOCKED']
  ])(
    'under %j, with readOnly %s, gives %s',
    async (settings, readOnly, code) => {
      const { world, agent } = withTool(() => ({}), readOnly);
      world.state.setSettings(settings);
      expect((await agent.call('theirs')).code).toBe(code);
    }
  );

  test('does not reach a restricted notebook, even to read', async () => {
    const { world, agent } = withTool(() => ({}), true);
    const path = world.writeNotebook('a.ipynb', [HIDDEN]);
    expect(await agent.call('theirs', { path })).toMatchObject(
      blocked('restricted')
    );
    world.page.openNotebook(path);
    expect(await agent.call('theirs')).toMatchObject(blocked('restricted'));
  });
});
