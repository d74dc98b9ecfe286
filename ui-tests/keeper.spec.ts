import { expect, PLUGIN_ID, type Jupyter } from './support';
import type { Agent } from './support/agent';
import { settle, startRun, type App } from './support/app';
import { test } from './support/connectorFixtures';
import { failure } from './support/faults';
import { Files } from './support/files';
import { waitForFile } from './support/notebookPage';

const SETTINGS_FILE = 'user-settings/jupyter-webmcp/plugin.jupyterlab-settings';
const PAUSE = 'jupyter-webmcp-owner:pause';

const keeperOf = async (jupyter: Jupyter): Promise<number | null> =>
  (await jupyter.api('GET', 'webmcp/status')).keeperPid;

const command = (agent: Agent | App, name: string, args: object = {}) =>
  agent.call('execute_command', {
    command_id: name.includes(':') ? name : `jupyterlab-ai-commands:${name}`,
    args
  });

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

test('with no browser, an agent works under the settings, and the keeper comes and goes', async ({
  startJupyter,
  startHttpAgent
}) => {
  const jupyter = await startJupyter({
    baseUrl: '/a%20b/',
    overrides: { [PLUGIN_ID]: { executionTimeout: 30 } }
  });
  const { files, token, url } = jupyter;
  const home = new Files(jupyter.home);
  const agent = await startHttpAgent(url, token);
  expect(await jupyter.api('GET', 'webmcp/status')).toMatchObject({
    engine: 'keeper',
    keeperPid: null
  });

  await test.step('it builds and runs a notebook', async () => {
    const { notebookPath } = await agent.ok('create_notebook', {
      name: 'a.ipynb',
      language: 'python',
      cells: [{ content: `n = 6 * 7\nprint(n, "${token}")` }]
    });
    const run = await agent.ok('run_cell', { notebookPath, all: true });
    expect(run.cells[0].output).toContain('42 [token]');
    expect(files.read('a.ipynb')).toContain(`42 ${token}`);
    expect(await agent.ok('get_context')).toMatchObject({ engine: 'keeper' });
  });

  await test.step('it manages files and kernels', async () => {
    const notebookPath = 'sub/b.ipynb';
    for (const [name, args] of Object.entries({
      'rename-file': { oldPath: 'a.ipynb', newPath: notebookPath },
      'copy-file': { sourcePath: notebookPath, destinationPath: 'c.ipynb' }
    })) {
      expect(await command(agent, name, args)).toMatchObject({ success: true });
    }
    const run = await agent.ok('run_code', { notebookPath, code: 'n' });
    expect(run.output).toBe('42');
    await command(agent, 'delete-file', { filePath: notebookPath });
    const { entries } = await agent.ok('list_directory', { recursive: true });
    expect(entries).toMatchObject([{ path: 'c.ipynb' }, { path: 'sub' }]);

    const { kernelId } = (await command(agent, 'start-kernel')).result;
    expect((await command(agent, 'list-kernels')).result.kernels).toMatchObject(
      [{ id: kernelId }]
    );
    await command(agent, 'shutdown-kernel', { kernelId });
    expect(await jupyter.api('GET', 'api/kernels')).toEqual([]);
  });

  await test.step('what needs a page says where to open one', async () => {
    for (const result of [
      await agent.call('open_document', { path: 'c.ipynb' }),
      await command(agent, 'toc:show-panel')
    ]) {
      expect(result).toMatchObject({
        needsPage: true,
        error: expect.stringContaining(`open ${url} in a browser`)
      });
    }
  });

  await test.step('an edit of the settings file holds at once', async () => {
    home.write(
      SETTINGS_FILE,
      `// Mine\n{disabledTools: ["run_code"], tools: [{command: "jupyter-webmcp:list-notebooks", name: "mine", args: {path: "sub"}}]}`
    );
    const names = await agent.toolNames();
    expect(names).toContain('mine');
    expect(names).not.toContain('run_code');
    expect((await agent.ok('mine')).notebooks).toEqual([]);
    home.write(SETTINGS_FILE, '{"execution": ');
    expect(await agent.call('get_context')).toMatchObject(
      failure('BLOCKED', /not valid JSON/)
    );
    home.write(SETTINGS_FILE, '');
  });

  await test.step('a killed keeper repeats nothing', async () => {
    const notebookPath = files.writeNotebook('d.ipynb', [
      `with open('runs', 'a') as file: file.write('x')\n${waitForFile('go')}`
    ]);
    const run = agent.call('run_cell', { notebookPath, all: true });
    await expect.poll(() => files.exists('runs')).toBe(true);
    process.kill((await keeperOf(jupyter))!, 'SIGKILL');
    expect(await run).toMatchObject(
      failure('SERVER_ERROR', /keeper.*ended.*may have taken effect/)
    );
    files.write('go', '');
    await agent.ok('run_code', { notebookPath, code: '1' });
    expect(files.read('runs')).toBe('x');
  });

  const pid = (await keeperOf(jupyter))!;
  expect(isRunning(pid)).toBe(true);
  await jupyter.stop();
  expect(isRunning(pid)).toBe(false);
});

test('two browsers share Pause, settings, levels and renames, and a reload loses nothing', async ({
  startJupyter,
  startHttpAgent,
  openApart
}) => {
  test.slow();
  const jupyter = await startJupyter();
  const { files } = jupyter;
  const [first, second] = await Promise.all([
    openApart(jupyter.pageUrl('lab/workspaces/first')),
    openApart(jupyter.pageUrl('lab/workspaces/second'))
  ]);
  const notebookPath = files.writeNotebook('a.ipynb', ['secret', 'x = 1']);
  await first.open(notebookPath, { kernel: false });
  expect(await keeperOf(jupyter)).toBeNull();
  const showsPause = (app: App) =>
    app.page.evaluate(id => window.jupyterapp.commands.isToggled(id), PAUSE);

  await test.step('Pause', async () => {
    await first.command(PAUSE);
    await expect.poll(() => showsPause(second)).toBe(true);
    expect(await second.call('get_context')).toMatchObject({ code: 'BLOCKED' });
    await second.command(PAUSE);
    await expect.poll(() => showsPause(first)).toBe(false);
  });

  await test.step('settings', async () => {
    await first.setSettings({ disabledTools: ['read_file'] });
    await expect.poll(() => second.toolNames()).not.toContain('read_file');
    expect(
      await command(second, 'jupyter-webmcp:read-file', { filePath: 'x' })
    ).toMatchObject({ code: 'BLOCKED' });
  });

  await test.step('a level that is not saved', async () => {
    await first.page.evaluate(() =>
      window.jupyterapp.shell.currentWidget.model.cells
        .get(0)
        .setMetadata('jupyter_webmcp', { access: 'none' })
    );
    const read = JSON.stringify(
      await second.ok('read_notebook', { notebookPath })
    );
    expect(read).toContain('x = 1');
    expect(read).not.toContain('secret');
  });

  await test.step('a rename', async () => {
    await first.open(files.write('old.txt', 'text'));
    const args = { oldPath: 'old.txt', newPath: 'new.txt' };
    expect(await command(second, 'rename-file', args)).toMatchObject({
      success: true
    });
    await expect(
      first.page.getByRole('tab', { name: 'new.txt' })
    ).toBeVisible();
  });

  await test.step('a reload keeps a pendingId, the log and undo', async () => {
    const closed = files.writeNotebook('b.ipynb', [
      `${waitForFile('go')}\nprint('done')`
    ]);
    await second.ok('add_cell', { notebookPath: closed, content: 'added' });
    const run = await startRun(second, 'run_cell', {
      notebookPath: closed,
      cellId: 'c0'
    });
    await second.reload();
    files.write('go', '');
    expect((await settle(second, run)).cells[0].output).toContain('done');
    await second.command('jupyter-webmcp-owner:show-panel');
    await second.page
      .getByRole('listitem')
      .filter({ hasText: 'add_cell' })
      .getByRole('button', { name: /Undo/ })
      .click();
    await expect
      .poll(() => files.peekNotebook('b.ipynb')?.cells.length)
      .toBe(1);
  });

  await test.step("a browser's old Pause is taken over, and outlasts the server", async () => {
    await second.page.evaluate(() =>
      localStorage.setItem('jupyter-webmcp:paused:/', 'true')
    );
    await second.reload();
    await expect.poll(() => showsPause(first)).toBe(true);
    await Promise.all([first.page.close(), second.page.close()]);
    await jupyter.stop();
    await jupyter.start();
    const agent = await startHttpAgent(jupyter.url, jupyter.token);
    expect(await agent.call('get_context')).toMatchObject(
      failure('BLOCKED', /paused/)
    );
  });
});
