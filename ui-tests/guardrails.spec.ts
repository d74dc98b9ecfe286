import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  expect,
  Files,
  openNotebook,
  PLUGIN_ID,
  sourcesOf,
  sweepCommands,
  test,
  type App,
  type Result
} from './support';

const AI = 'jupyterlab-ai-commands:';

const overrides = (name: string) =>
  JSON.parse(
    readFileSync(join(__dirname, `../docs/overrides/${name}.json`), 'utf8')
  );

const run = (app: App, command_id: string, args?: object) =>
  app.call('execute_command', { command_id, args });

function expectBlocked(result: Result, reason: string): void {
  expect(result).toMatchObject({
    code: 'BLOCKED',
    error: expect.stringContaining(reason)
  });
}

test('a disabled tool is gone at once, and no tool from the settings does its job', async ({
  lab,
  files
}) => {
  const notebookPath = files.writeNotebook('a.ipynb', ['x']);
  const notebook = await openNotebook(lab, notebookPath);
  const { sourceHash } = (
    await lab.ok('read_cell', { notebookPath, cellId: 'c0' })
  ).cell;
  const edit = { cellId: 'c0', content: 'y', sourceHash };
  await lab.setSettings({
    disabledTools: ['{add,edit}_cell'],
    tools: [
      { command: 'jupyter-webmcp:edit-cell', name: 'alias' },
      { command: 'notebook:insert-cell-below' }
    ]
  });
  await expect.poll(() => lab.toolNames()).toContain('alias');
  expect(await lab.toolNames()).not.toContain('edit_cell');

  for (const result of [
    await lab.call('alias', { notebookPath, ...edit }),
    await lab.call('notebook_insert_cell_below')
  ]) {
    expectBlocked(result, 'disabledTools');
  }
  expect(await notebook.sources()).toEqual(['x']);

  await lab.setSettings({});
  await expect.poll(() => lab.toolNames()).toHaveLength(21);
  await lab.ok('edit_cell', { notebookPath, ...edit });
});

test('when nothing may run, no tool or command reaches a kernel or a terminal', async ({
  lab,
  files,
  jupyter
}) => {
  const closed = files.writeNotebook('closed.ipynb', ['1']);
  const notebookPath = files.writeNotebook('a.ipynb', ['1']);
  const notebook = await openNotebook(lab, notebookPath, { kernel: true });
  const sent = await lab.page.evaluateHandle(() => [] as string[]);
  await notebook.evaluate(
    (panel, sent: any) =>
      void panel.sessionContext.session.kernel.anyMessage.connect(
        (_: unknown, { msg }: any) => sent.push(msg.header.msg_type)
      ),
    sent
  );
  const kernels = await jupyter.api('GET', 'api/kernels');
  await lab.setSettings({ execution: 'none' });

  const results = await sweepCommands(lab, [
    {},
    { notebookPath, code: '1' },
    { notebookPath, all: true },
    { notebookPath },
    { path: closed }
  ]);
  expect(Object.keys(results).length).toBeGreaterThan(300);
  await lab.ok('open_document', { path: closed });
  const created = await lab.ok('create_notebook', { name: files.path('new') });
  await lab.ok('save_notebook', { notebookPath: created.notebookPath });

  // The kernel's own broadcasts would also tell of requests from other connections.
  expect(
    (await sent.jsonValue()).filter(type => /^(execute|shutdown)/.test(type))
  ).toEqual([]);
  expect(await jupyter.api('GET', 'api/kernels')).toMatchObject([
    { id: kernels[0].id }
  ]);
  expect(await jupyter.api('GET', 'api/terminals')).toEqual([]);
  await lab.reload();
});

test("no tool reaches the owner's controls", async ({ lab }) => {
  const ids: string[] = await lab.page.evaluate(() =>
    window.jupyterapp.commands.listCommands()
  );
  const owners = ids.filter(id =>
    /^(jupyter-webmcp-owner|settingeditor):/.test(id)
  );
  expect(owners.length).toBeGreaterThan(3);
  for (const id of owners) {
    expectBlocked(await run(lab, id), 'owner');
  }
});

test('settings that cannot be used close every tool, and say why', async ({
  startJupyter,
  openApp
}) => {
  test.slow();
  const jupyter = await startJupyter({
    userSettings: {
      [PLUGIN_ID]: { execution: 'none', disabledTools: 'run_code' }
    }
  });
  const app = await openApp(jupyter.pageUrl());
  expect(await app.toolNames()).toHaveLength(21);
  for (const tool of await app.toolNames()) {
    expectBlocked(await app.call(tool), 'disabledTools must be of type array');
  }
  await app.setSettings({});
  await app.ok('get_context');

  new Files(jupyter.env.JUPYTERLAB_SETTINGS_DIR).write(
    'jupyter-webmcp/plugin.jupyterlab-settings',
    '{"execution": '
  );
  await app.page.reload();
  await expect
    .poll(() => app.toolNames(), { timeout: 30_000 })
    .toHaveLength(21);
  expectBlocked(await app.call('get_context'), 'settings');
});

test('an overrides.json that does not parse closes every tool', async ({
  startJupyter,
  openApp
}) => {
  const overrides = `{"${PLUGIN_ID}": {"execution": "none",}}`;
  const jupyter = await startJupyter({ overrides });
  const app = await openApp(jupyter.pageUrl('tree'));
  expectBlocked(await app.call('get_context'), 'overrides.json');
});

test.describe('the overrides.json from the docs', () => {
  const LOOSEST = {
    execution: 'any',
    disabledTools: [],
    blockedCommands: [],
    allowedCommands: ['*']
  };
  const asTools = (...commands: string[]) => ({
    [PLUGIN_ID]: { ...LOOSEST, tools: commands.map(command => ({ command })) }
  });

  test('for reading only lets a user change and run nothing', async ({
    startJupyter,
    openApp
  }) => {
    const jupyter = await startJupyter({
      overrides: overrides('read-only'),
      userSettings: asTools('jupyter-webmcp:*', `${AI}delete-file`)
    });
    const notebookPath = jupyter.files.writeNotebook('a.ipynb', ['x']);
    const app = await openApp(jupyter.pageUrl());
    await expect.poll(() => app.toolNames()).toContain('list_variables');
    const changing = (await app.tools())
      .filter(tool => !tool.annotations?.readOnly)
      .map(tool => tool.name);
    expect(changing.sort()).toEqual(['open_document']);
    expectBlocked(
      await app.call('list_variables', { notebookPath }),
      'execution'
    );
    await app.ok('open_document', { path: notebookPath });
    expect(sourcesOf(await app.ok('read_notebook', { notebookPath }))).toEqual([
      'x'
    ]);
    expect(await jupyter.api('GET', 'api/kernels')).toEqual([]);
  });
});

test("no result holds a hub's token for the server, and the page is not given it", async ({
  startJupyter,
  openApp
}) => {
  const env = {
    JUPYTERHUB_API_TOKEN: 'a1'.repeat(16),
    JPY_API_TOKEN: 'b2'.repeat(16)
  };
  const jupyter = await startJupyter({ env });
  const app = await openApp(jupyter.pageUrl());
  const filePath = jupyter.files.write('env.txt', Object.values(env).join(' '));
  expect(await app.ok('read_file', { filePath })).toMatchObject({
    content: '[token] [token]'
  });
  expect(await app.page.content()).not.toContain(env.JUPYTERHUB_API_TOKEN);
});

test("a user's tools and numbers do not lift the administrator's limits", async ({
  startJupyter,
  openApp
}) => {
  const jupyter = await startJupyter({
    overrides: {
      [PLUGIN_ID]: {
        disabledTools: ['execute_command'],
        tools: [{ command: 'apputils:change-theme', name: 'theme' }],
        maxResultLength: 40_000
      }
    },
    userSettings: {
      [PLUGIN_ID]: {
        tools: [{ command: '*' }],
        maxResultLength: 90_000,
        executionTimeout: 50
      }
    }
  });
  const app = await openApp(jupyter.pageUrl());
  const names = await app.toolNames();
  expect(names.filter(name => /terminal|delete_file/.test(name))).toEqual([]);
  expect(names).toEqual(expect.arrayContaining(['theme', 'list_notebooks']));
  expect((await app.ok('get_context')).limits).toMatchObject({
    maxResultLength: 40_000,
    executionTimeout: 50
  });
});
