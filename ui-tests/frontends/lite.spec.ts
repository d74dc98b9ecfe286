import {
  App,
  expect,
  hasPrinted,
  notebookOf,
  NotebookPage,
  openApp,
  PLUGIN_ID,
  sourcesOf,
  startRun
} from '../support';
import { startLite } from '../support/lite';
import { done, stored, test } from './fixtures';

test.describe.configure({ timeout: 180_000 });

test.describe('a notebook in one tab, and an agent in another', () => {
  test.describe.configure({ mode: 'serial' });
  const notebookPath = 'welcome.ipynb';
  let user: App;
  let agent: App;

  const run = (code: string) => done(agent, 'run_code', { notebookPath, code });

  test.beforeAll(async ({ lite, sharedContext }) => {
    const notebookUrl = lite.pageUrl(
      `notebooks/index.html?path=${notebookPath}`
    );
    user = await openApp(sharedContext, notebookUrl);
    agent = await openApp(sharedContext, lite.pageUrl('tree/index.html'));
  });

  test.afterAll(() => Promise.all([user.page.close(), agent.page.close()]));

  test('the agent reads unsaved text, and its save keeps both edits', async () => {
    const notebook = new NotebookPage(user, notebookPath);
    await user.page.bringToFront();
    await notebook.edit(2, '  # mine');
    const read = await agent.ok('read_notebook', { notebookPath });
    expect(sourcesOf(read)[2]).toMatch(/# mine$/);
    expect(
      await agent.ok('edit_cell', {
        notebookPath,
        cellId: 'average',
        find: 'trip in trips:',
        replace: 'trip in [trip for trip in trips if trip["minutes"]]:'
      })
    ).toMatchObject({ saved: true });

    const saved = sourcesOf(await stored(agent, notebookPath));
    expect(saved[2]).toMatch(/# mine$/);
    expect(saved[4]).toContain('if trip["minutes"]');
  });

  test("a run follows the kernel to the user's tab", async () => {
    const { cells } = await done(agent, 'run_cell', {
      notebookPath,
      all: true
    });
    expect(cells.at(-1).output).toContain('Harbour');
    await expect(
      user.page.locator('.jp-OutputArea-output').last()
    ).toContainText('Harbour');

    const { kernels } = await user.ok('get_context');
    expect(kernels).toHaveLength(1);
    expect(
      await done(agent, 'run_code', {
        kernelId: kernels[0].id,
        code: 'len(trips)'
      })
    ).toMatchObject({ output: '60' });
  });

  test('inspection works in Pyodide, and leaves no name behind', async () => {
    await run('import numpy\ngrid = numpy.arange(6.0).reshape(3, 2)');
    // Pyodide's kernel adds each request to its history, these two included.
    const state =
      'print(len(In), [name for name in globals() if name[0] != "_"])';
    const [, length, names] = (await run(state)).output.match(/(\d+) (.*)/);
    const inspect = async (command: string, args: object = {}) =>
      JSON.stringify(
        await done(agent, 'execute_command', {
          command_id: `jupyter-webmcp:${command}`,
          args: { notebookPath, ...args }
        })
      );
    expect(await inspect('list-variables')).toMatch(/grid.*ndarray/);
    expect(await inspect('describe-dataframe', { name: 'grid' })).toContain(
      'float64'
    );
    expect((await run(state)).output).toBe(`${Number(length) + 1} ${names}`);
  });

  test('a busy loop survives an interrupt, and a restart settles its run', async () => {
    const content = 'print("looping", flush=True)\nwhile True: pass';
    const pending = await startRun(
      agent,
      'run_cell',
      { notebookPath, content },
      hasPrinted
    );
    expect(pending.output).toBe('looping');
    expect(
      await agent.settle(agent.call('interrupt_kernel', { notebookPath }))
    ).toMatchObject({
      stopped: false,
      warning: expect.stringContaining('restart_kernel')
    });
    const { pendingId } = pending;
    expect(
      await agent.call('wait_for_result', { pendingId, timeout: 0.5 })
    ).toMatchObject({
      status: 'pending'
    });

    await done(agent, 'restart_kernel', { notebookPath });
    expect(await agent.settle(pending)).toMatchObject({
      code: 'KERNEL_RESTARTED'
    });
    expect(await run('"trips" in globals()')).toMatchObject({
      output: 'False'
    });
    expect(await user.dialogs()).toEqual([]);
  });
});

test('a kernel that closed with its tab is not replaced by an older one', async ({
  lite,
  openApp
}) => {
  const agent = await openApp(lite.pageUrl('tree/index.html'));
  const notebookPath = 'rates.ipynb';
  await agent.page.evaluate(
    ({ path, content }) =>
      window.jupyterapp.serviceManager.contents.save(path, {
        type: 'notebook',
        format: 'json',
        content
      }),
    { path: notebookPath, content: notebookOf(['']) }
  );
  await done(agent, 'run_cell', { notebookPath, content: 'rate = 7' });

  const opened = agent.page.context().waitForEvent('page');
  await done(agent, 'open_document', { path: notebookPath });
  const user = new App(await opened);
  await user.ready();
  await done(agent, 'run_cell', { notebookPath, content: 'rate = 100' });
  await user.page.close();
  await expect
    .poll(async () => (await agent.ok('get_context')).documents)
    .toEqual([]);

  const content = 'rate * 2';
  expect(
    await agent.settle(agent.call('run_cell', { notebookPath, content }))
  ).toMatchObject({ errorName: 'NameError', kernelStarted: true });
  const { cells } = await stored(agent, notebookPath);
  expect(cells.at(-1)).toMatchObject({
    source: content,
    outputs: [{ output_type: 'error' }]
  });
});

test("JupyterLite's storage gives no alias and no false success", async ({
  lite,
  openApp
}) => {
  const app = await openApp(lite.pageUrl('tree/index.html'));
  expect(
    await app.call('read_file', { filePath: 'welcome%2Eipynb' })
  ).toMatchObject({
    code: 'UNREADABLE',
    error: expect.stringContaining('"%"')
  });
  expect(await app.call('create_file', { fileName: '100%.txt' })).toMatchObject(
    {
      error: expect.stringContaining('"%"')
    }
  );

  const remove = (filePath: string) =>
    app.call('execute_command', {
      command_id: 'jupyterlab-ai-commands:delete-file',
      args: { filePath }
    });
  await app.page.evaluate(async () => {
    const upload = (path: string, bytes: string) =>
      window.jupyterapp.serviceManager.contents.save(path, {
        type: 'file',
        format: 'base64',
        content: btoa(bytes)
      });
    await upload('latin.csv', 'caf\xe9');
    await upload('marked.csv', '\xef\xbb\xbfa\r\nb');
  });
  expect(
    (
      await app.call('write_file', {
        filePath: 'latin.csv',
        find: 'c',
        replace: 'C'
      })
    ).code
  ).toBe('UNREADABLE');
  await app.ok('write_file', {
    filePath: 'marked.csv',
    find: 'a\nb',
    replace: 'a\nc'
  });
  expect(
    await app.page.evaluate(
      async () =>
        (
          await window.jupyterapp.serviceManager.contents.get('marked.csv', {
            content: true
          })
        ).content
    )
  ).toBe('\uFEFFa\r\nc');
  expect(
    (await app.ok('read_file', { filePath: 'trips.csv' })).content
  ).toContain('station');

  await app.ok('create_file', { fileName: 'mine.txt' });
  expect(await remove('mine.txt')).toMatchObject({ success: true });
  expect(await remove('trips.csv')).toMatchObject({
    code: 'COMMAND_FAILED',
    error: expect.stringContaining('still there')
  });
});

test("the lite folder's overrides.json is a floor", async ({ openApp }) => {
  const site = await startLite('restricted', {
    config: {
      'overrides.json': {
        [PLUGIN_ID]: { disabledTools: ['delete_cell'], execution: 'none' }
      }
    },
    wheels: []
  });
  try {
    const app = await openApp(site.pageUrl('tree/index.html'));
    const expectFloor = async () => {
      await expect.poll(() => app.toolNames()).not.toContain('write_file');
      expect(await app.toolNames()).not.toContain('delete_cell');
      const { limits } = await app.ok('get_context');
      expect(limits.execution).toBe('none');
      expect(
        await app.call('execute_command', {
          command_id: 'jupyter-webmcp:run-all',
          args: { notebookPath: 'welcome.ipynb' }
        })
      ).toMatchObject({ code: 'BLOCKED' });
    };
    await app.setSettings({ disabledTools: ['write_file'], execution: 'any' });
    await expectFloor();
    await app.reload();
    await expectFloor();
  } finally {
    await site.dispose();
  }
});
