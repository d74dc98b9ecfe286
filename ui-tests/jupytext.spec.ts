import { linkSync, symlinkSync } from 'node:fs';
import {
  test as base,
  expect,
  notebookOf,
  openApp,
  startJupyter,
  type App
} from './support';
import { jupytextEnv } from './support/jupytext';
import type { Jupyter } from './support/server';

const AI = 'jupyterlab-ai-commands:';
const MARKER = 'MARKER_7431';
const PAIR = { formats: 'ipynb,py:percent' };

const level = (access: string) => ({ jupyter_webmcp: { access } });
const secret = `secret = "${MARKER}"`;
const hiddenCell = { source: secret, metadata: level('none') };

const test = base.extend<object, { paired: { server: Jupyter; app: App } }>({
  paired: [
    async ({ sharedContext }, use) => {
      const server = await startJupyter({ env: jupytextEnv() });
      const app = await openApp(sharedContext, server.pageUrl());
      await use({ server, app });
      await app.page.close();
      await server.dispose();
    },
    { scope: 'worker', timeout: 180_000 }
  ]
});

/** Saves a notebook through the server, so that jupytext writes both files. */
async function save(server: Jupyter, path: string, content: object) {
  await server.api('PUT', `api/contents/${path}`, {
    type: 'notebook',
    content
  });
}

async function expectBlocked(app: App, calls: [string, object][]) {
  for (const [tool, args] of calls) {
    const result = await app.call(tool, args);
    expect(result, JSON.stringify(args)).toMatchObject({ code: 'BLOCKED' });
    expect(JSON.stringify(result)).not.toContain(MARKER);
  }
}

const command = (name: string, args: object): [string, object] => [
  'execute_command',
  { command_id: AI + name, args }
];

test('the text of a restricted pair is neither shown nor changed', async ({
  paired: { server, app }
}) => {
  const { files } = server;
  files.write('toml/jupytext.toml', '[formats]\n"nb/"="ipynb"\n"py/"="py"');
  files.write('toml/nb/.keep', '');
  const bare = { ...PAIR, notebook_metadata_filter: '-all' };
  const whole = (jupytext?: object) =>
    notebookOf([secret], { metadata: { jupytext, ...level('none') } });
  await save(
    server,
    'cell.ipynb',
    notebookOf([hiddenCell], { metadata: { jupytext: PAIR } })
  );
  await save(server, 'whole.ipynb', whole(PAIR));
  await save(server, 'toml/nb/far.ipynb', whole());
  // The server has not seen this pair, and its text does not name it.
  files.write('bare.ipynb', JSON.stringify(whole(bare)));
  files.write('bare.py', `${secret}\n`);

  for (const path of ['bare.py', 'cell.py', 'whole.py', 'toml/py/far.py']) {
    const before = files.read(path);
    expect(before).toContain(MARKER);
    await expectBlocked(app, [
      ['read_file', { filePath: path }],
      ['write_file', { filePath: path, find: 'secret', replace: 'x' }],
      ['open_document', { path }],
      command('copy-file', { sourcePath: path, destinationPath: 'c.txt' }),
      command('rename-file', { oldPath: path, newPath: 'c.txt' }),
      command('delete-file', { filePath: path })
    ]);
    const read = await app.call('read_notebook', { notebookPath: path });
    expect(JSON.stringify(read)).not.toContain(MARKER);
    expect(files.read(path)).toBe(before);
  }
  const search = { search: MARKER, recursive: true };
  expect((await app.ok('list_directory', search)).entries).toEqual([]);

  files.writeNotebook('toml/nb/alone.ipynb', [hiddenCell]);
  await expectBlocked(app, [
    ['create_file', { fileName: 'toml/py/alone.py', content: 'x' }],
    [
      'write_file',
      { filePath: 'toml/jupytext.toml', find: 'nb/', replace: 'b/' }
    ],
    command('rename-file', { oldPath: 'toml/py', newPath: 'moved' })
  ]);

  await app.command('docmanager:open', { path: 'whole.py', factory: 'Editor' });
  const editor = app.page.locator('.jp-FileEditor .cm-content');
  await expect(editor).toContainText(MARKER);
  await editor.press('Control+a');
  expect((await app.ok('get_context')).currentEditor).toEqual({
    path: 'whole.py'
  });
  await expectBlocked(app, [
    ['read_file', { filePath: 'whole.py' }],
    [
      'execute_command',
      { command_id: 'fileeditor:replace-selection', args: { text: 'x' } }
    ]
  ]);
  await app.command('application:close-all');
});

test('a pair with no restriction is read and changed by either name', async ({
  paired: { server, app }
}) => {
  await save(
    server,
    'free.ipynb',
    notebookOf(['a = 1'], { metadata: { jupytext: PAIR } })
  );
  const filePath = 'free.py';
  expect((await app.ok('read_file', { filePath })).content).toContain('a = 1');
  await app.ok('write_file', { filePath, find: 'a = 1', replace: 'a = 2' });
  for (const notebookPath of ['free.ipynb', filePath]) {
    const { cells } = await app.ok('read_notebook', { notebookPath });
    expect(cells).toMatchObject([{ source: 'a = 2' }]);
  }
  await app.ok('create_file', { fileName: 'helper.py', content: 'b = 1' });
  await app.ok(
    ...command('rename-file', { oldPath: filePath, newPath: 'f.py' })
  );
  expect(server.files.exists('f.ipynb')).toBe(true);
});

test('a level holds through links and backups', async ({ lab, files }) => {
  files.writeNotebook('a.ipynb', [secret]);
  files.write('a.ipynb.bak', files.read('a.ipynb'));
  symlinkSync('a.ipynb', files.hostPath('link.ipynb'));
  symlinkSync('a.ipynb', files.hostPath('soft.txt'));
  linkSync(files.hostPath('a.ipynb'), files.hostPath('hard.json'));
  const read = async () =>
    JSON.stringify(
      await lab.ok('read_notebook', { notebookPath: files.path('link.ipynb') })
    );
  expect(await read()).toContain(MARKER);

  files.writeNotebook('a.ipynb', [hiddenCell]);
  expect(await read()).not.toContain(MARKER);
  await expectBlocked(
    lab,
    ['soft.txt', 'hard.json', 'a.ipynb.bak'].map(name => [
      'read_file',
      { filePath: files.path(name) }
    ])
  );
});
