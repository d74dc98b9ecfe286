import {
  expect,
  newContext,
  openNotebook,
  sourcesOf,
  test,
  type App
} from '../support';
import { createRunAndFix, FIXED_NOTEBOOK } from '../support/mainJob';
import { startHub, type Hub } from './hub';

test.describe.configure({ mode: 'serial' });

let hub: Hub;
let alice: App;
let bob: App;

test.beforeAll(async ({ browser }) => {
  test.setTimeout(600_000);
  hub = await startHub();
  alice = await hub.open(await newContext(browser), 'alice');
  bob = await hub.open(await newContext(browser), 'bob');
});

test.afterAll(async () => {
  await alice?.page.context().close();
  await bob?.page.context().close();
  await hub?.dispose();
});

test('two users do the main job at once, each in their own files and kernels', async () => {
  await Promise.all(
    [alice, bob].map(app => createRunAndFix(app, 'main.ipynb'))
  );
  for (const user of ['alice', 'bob']) {
    expect(hub.files(user).readNotebook('main.ipynb')).toMatchObject(
      FIXED_NOTEBOOK
    );
  }
  await alice.ok('create_file', { fileName: 'private.txt' });
  expect(
    await bob.call('read_file', { filePath: 'private.txt' })
  ).toMatchObject({ code: 'NOT_FOUND' });
  const notebookPath = 'main.ipynb';
  await alice.ok('run_code', { notebookPath, code: 'total = 1' });
  expect(
    await bob.ok('run_code', { notebookPath, code: 'total' })
  ).toMatchObject({ output: '84' });
});

test("no result holds the page's token", async () => {
  const token = await alice.page.evaluate(
    () => window.jupyterapp.serviceManager.serverSettings.token
  );
  expect(token).not.toBe('');
  const filePath = hub.files('alice').write('token.txt', `token: ${token}`);
  const { content } = await alice.ok('read_file', { filePath });
  expect(content).toContain('token: ');
  expect(content).not.toContain(token);
});

test("no result holds the server's own token", async () => {
  const code = "import os; print(os.environ['JUPYTERHUB_API_TOKEN'])";
  const { output } = await alice.ok('run_code', {
    notebookPath: 'main.ipynb',
    code
  });
  expect(output.trim()).toBe('[token]');
});

test('two servers on one origin, in one browser, never mix', async () => {
  const second = await hub.open(alice.page.context(), 'alice/second');
  const notebookPath = hub
    .files('alice')
    .writeNotebook('same.ipynb', ['first']);
  hub.files('alice/second').writeNotebook('same.ipynb', ['second']);
  await alice.page.bringToFront();
  const notebook = await openNotebook(alice, notebookPath);
  await notebook.edit(0, ' typed');

  await second.ok('add_cell', { notebookPath, content: 'added' });
  expect(
    sourcesOf(hub.files('alice/second').readNotebook(notebookPath))
  ).toEqual(['second', 'added']);
  expect(await notebook.sources()).toEqual(['first typed']);
});

test('a stopped server gives a clear error', async () => {
  await hub.stopServer('bob');
  expect(await bob.call('list_directory')).toMatchObject({
    code: 'SERVER_ERROR'
  });
  expect(await bob.call('read_file', { filePath: 'a.txt' })).toMatchObject({
    code: 'SERVER_ERROR'
  });
});
