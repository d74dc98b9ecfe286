import {
  addCommands,
  AI,
  allPaths,
  fileCommands,
  listed
} from './support/pageCommands';
import { refusal } from './support/refusal';
import { PLACES, sourcesOf, World, worldWith } from './support/world';

test('commands are found best first, with their arguments', async () => {
  const { agent, page } = new World();
  addCommands(page, 'other:rename', 'other:rename-file-twice', 'other:thing');
  page.port.commands.argumentsOf = async () => ({
    type: 'object',
    properties: { oldPath: { type: 'string' } },
    required: ['oldPath']
  });
  expect(
    await agent.ok('list_all_commands', { query: 'rename file', limit: 2 })
  ).toMatchObject({
    commands: [
      { id: `${AI}rename-file`, args: { required: ['oldPath'] } },
      { id: 'other:rename-file-twice' }
    ],
    note: expect.stringContaining('more match')
  });
  const { commands } = await agent.ok('list_all_commands', {
    query: 'edit_notebook'
  });
  expect(commands[0]).toMatchObject({
    id: 'jupyter-webmcp:edit-notebook',
    args: { required: ['notebookPath', 'edits'] }
  });
});

test('the optional tools are commands, which need no page', async () => {
  const agent = new World().newAgent(null);
  expect((await listed(agent)).sort()).toEqual(
    [
      'describe-dataframe',
      'edit-notebook',
      'list-kernelspecs',
      'list-notebooks',
      'list-variables',
      'run-all'
    ].map(name => `jupyter-webmcp:${name}`)
  );
  expect((await agent.command('list-kernelspecs')).kernelspecs).toContainEqual(
    expect.objectContaining({ name: 'bash', language: 'bash' })
  );
});

test('a command gets its arguments and gives its result, and a near one is suggested', async () => {
  const { agent, page } = new World();
  page.commands.set('other:echo', args => args);
  expect(await agent.command('other:echo', { a: 1 })).toEqual({
    success: true,
    result: { a: 1 }
  });
  expect(await agent.command('other:ehco')).toMatchObject(
    refusal('NOT_FOUND', '"other:echo"')
  );
});

test.each(
  Object.entries({
    'notebook:delete-cell': 'delete_cell',
    'notebook:replace-selection': 'edit_cell',
    'docmanager:reload': 'edit_cell',
    'notebook:close-and-shutdown': 'application:close',
    'filemenu:close-and-cleanup': 'application:close',
    'fileeditor:replace-selection': 'write_file',
    'filebrowser:create-new-directory': 'create_file',
    [`${AI}set-cell-content`]: 'edit_cell',
    [`${AI}add-cell`]: 'add_cell',
    [`${AI}execute-in-kernel`]: 'run_code',
    [`${AI}get-notebook-content`]: 'read_notebook',
    'apputils:run-all-enabled': 'owner',
    'apputils:run-first-enabled': 'owner',
    'notebook:trust': 'owner',
    'notebook:make-cell-editable': 'owner',
    'cell-toolbar:delete': 'delete_cell',
    'settingeditor:open': 'owner',
    'jupyter-webmcp-owner:pause': 'owner'
  })
)(
  '%s is neither listed nor run, and the refusal names %s',
  async (id, named) => {
    const { agent, page } = new World();
    const ran = addCommands(page, id);
    expect(await agent.command(id)).toMatchObject(refusal('BLOCKED', named));
    expect(await listed(agent, id)).not.toContain(id);
    expect(ran).toEqual([]);
  }
);

test('files are renamed, copied and deleted, but never over another', async () => {
  const world = new World();
  const { rename, copy, remove } = fileCommands(world.agent);
  const [a, b] = [world.write('a.txt', 'A'), world.write('b.txt', 'B')];
  expect(await rename(a, b)).toMatchObject(refusal('ALREADY_EXISTS'));
  expect(await copy(a, b)).toMatchObject(refusal('ALREADY_EXISTS'));
  expect(await remove('')).toMatchObject(refusal('INVALID_ARGUMENT'));
  await copy(a, 'c.txt');
  await rename(a, 'd.txt');
  await remove(b);
  expect(await allPaths(world.agent)).toEqual(['c.txt', 'd.txt']);
});

test.each(PLACES.slice(1))(
  'a notebook that is %s is not deleted under its unsaved work',
  async place => {
    const world = new World();
    const { rename, remove } = fileCommands(world.agent);
    const path = world.writeNotebook('work/a.ipynb', ['x']);
    const window = place === 'open' ? world.page : world.openWindow();
    window.openNotebook(path).edit(0, 'x = 1');
    for (const each of [path, 'work']) {
      expect(await remove(each)).toMatchObject(refusal('CONFLICT', 'unsaved'));
    }
    // Only the window that renames it has its copy follow.
    const { code } = await rename(path, 'b.ipynb');
    expect(code).toBe(place === 'open' ? undefined : 'CONFLICT');
    const notebookPath = code ? path : 'b.ipynb';
    expect(
      sourcesOf(await world.agent.ok('read_notebook', { notebookPath }))
    ).toEqual(['x = 1']);
  }
);

test('a closed notebook moves into a new folder, and its kernel follows', async () => {
  const { world, agent, notebookPath } = worldWith('closed', ['x = 7']);
  const newPath = 'archive/a.ipynb';
  await agent.ok('run_cell', { notebookPath, all: true });
  expect(await fileCommands(agent).rename(notebookPath, newPath)).toEqual({
    success: true,
    result: { success: true }
  });
  expect(
    await agent.ok('run_code', { notebookPath: newPath, code: 'x' })
  ).toEqual({ success: true, output: '7' });
  expect([...world.server.sessions.keys()]).toEqual([newPath]);
});

test('a kernel with no notebook is started, used and shut down', async () => {
  const { agent } = new World();
  const { kernelId } = (await agent.command(`${AI}start-kernel`)).result;
  const run = (code: string) => agent.call('run_code', { kernelId, code });
  await run('x = 1');
  expect((await run('x')).output).toBe('1');
  await agent.ok('restart_kernel', { kernelId });
  expect((await run('x')).errorName).toBe('NameError');
  await agent.command(`${AI}shutdown-kernel`, { kernelId });
  expect(await run('1')).toMatchObject(refusal('NOT_FOUND'));
});

test('a kernel of another language refuses inspection', async () => {
  const kernelspec = { name: 'bash', display_name: 'Bash', language: 'bash' };
  const { world, agent, notebookPath } = worldWith('open', [''], {
    metadata: { kernelspec }
  });
  expect(
    await agent.command('describe-dataframe', { notebookPath, name: 'x' })
  ).toMatchObject(refusal('KERNEL_UNAVAILABLE', 'bash'));
  expect(world.executed).toEqual([]);
});
