import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, launchBrowser, newContext, openApp } from './support';
import { check, commandEnv } from './support/agent';
import { buildAndPlot, test } from './support/connectorFixtures';
import { waitForFile } from './support/notebookPage';

/** Python that notes each time it starts, then waits for the file `go`. */
const COUNTED = `open('starts', 'a').write('x')\n${waitForFile('go')}\nprint('end')`;

test('a client with only the command and a folder builds, runs and plots, with WebMCP off', async ({
  jupyter,
  files,
  startAgent
}) => {
  const browser = await launchBrowser({ webmcp: false });
  try {
    const { page } = await openApp(
      await newContext(browser),
      jupyter.pageUrl('tree')
    );
    await page.mouse.click(2, 2);
    const folder = { ...jupyter, root: files.hostPath() };
    const agent = await startAgent(folder, { args: [] });
    await buildAndPlot(agent, files.path('plot.ipynb'));
    const { cells } = files.readNotebook('plot.ipynb');
    expect(cells[1].outputs[0].data).toHaveProperty(['image/png']);
    expect(agent.stderr).toBe('');
  } finally {
    await browser.close();
  }
});

for (const transport of ['stdio', 'HTTP']) {
  test(`over ${transport}: tools, hints, errors, progress and list changes`, async ({
    jupyter,
    lab,
    files,
    startAgent,
    startHttpAgent
  }) => {
    const agent = await (transport === 'stdio'
      ? startAgent(jupyter)
      : startHttpAgent(jupyter.url, jupyter.token));
    const { tools } = await agent.client.listTools();
    expect(tools.map(tool => tool.name).sort()).toEqual(
      (await lab.toolNames()).sort()
    );
    const hints = (name: string) =>
      tools.find(tool => tool.name === name)?.annotations;
    expect(hints('read_cell')).toEqual({
      readOnlyHint: true,
      destructiveHint: false,
      openWorldHint: true
    });
    expect(hints('run_code')).toMatchObject({
      readOnlyHint: false,
      destructiveHint: true
    });

    const filePath = files.write('a.txt', `é😀 ${jupyter.token}`);
    const read = await agent.reply('read_file', { filePath });
    expect(read.isError).toBe(false);
    expect(read.text).toBe(JSON.stringify(read.result));
    expect(read.result.content).toBe('é😀 [token]');
    expect(await agent.reply('read_file', { filePath: 'no' })).toMatchObject({
      isError: true,
      result: { code: 'NOT_FOUND' }
    });
    expect((await agent.reply('no_such_tool')).isError).toBe(true);

    await lab.setSettings({
      executionTimeout: 1,
      disabledTools: ['delete_cell'],
      tools: [{ command: 'jupyter-webmcp:run-all' }]
    });
    await expect.poll(() => agent.listChanges).toBeGreaterThan(0);
    await expect.poll(() => agent.toolNames()).toContain('run_all');
    expect(await agent.toolNames()).not.toContain('delete_cell');
    expect(await agent.call('delete_cell')).toMatchObject({ code: 'BLOCKED' });

    // The first progress comes after the page's own timeout, and lets the cell end.
    const notebookPath = files.writeNotebook('a.ipynb', [COUNTED]);
    const run = await agent.ok(
      'run_cell',
      { notebookPath, cellId: 'c0' },
      { onprogress: () => files.write('go', '') }
    );
    expect(run.cells[0].output).toContain('end');
  });
}

test('a client of the 2026 protocol calls tools and hears of list changes', async ({
  jupyter,
  lab
}) => {
  const running = promisify(execFile)(
    'python',
    [join(__dirname, 'support/modern_client.py'), jupyter.url],
    {
      cwd: jupyter.root,
      env: commandEnv(jupyter, { JUPYTER_TOKEN: jupyter.token })
    }
  );
  await Promise.race([
    running,
    new Promise(resolve => running.child.stdout?.once('data', resolve))
  ]);
  const { agents } = await jupyter.api('GET', 'webmcp/status');
  expect(agents).toEqual(expect.arrayContaining(['By HTTP', 'By stdio']));
  await lab.setSettings({ disabledTools: ['run_code'] });
  const { stdout } = await running;
  expect(stdout.trim().split('\n').slice(1)).toEqual([
    '2026-07-28 success=True tools=20',
    '2026-07-28 success=True tools=20'
  ]);
});

test('each snippet in the docs launches the command that these tests use', () => {
  const docs = readFileSync(join(__dirname, '../docs/clients.md'), 'utf8');
  const lines = docs.matchAll(
    /^\w+ mcp add (?!.*http).*?jupyter (?:-- )?(.*)/gm
  );
  const blocks = [...docs.matchAll(/^```json\n(.*?)^```/gms)];
  const entries = blocks.flatMap(
    ([, json]) => JSON.parse(json).mcpServers?.jupyter ?? []
  );
  expect([
    ...[...lines].map(([, command]) => command),
    ...entries.map(({ command, args }) => [command, ...args].join(' '))
  ]).toEqual(Array(4).fill('jupyter webmcp'));
});

test('two agents work at once, by name, and an interrupt does not queue', async ({
  jupyter,
  lab,
  files,
  startAgent
}) => {
  const [one, two] = await Promise.all(
    ['One', '<b>Two</b>'].map(name => startAgent(jupyter, { name }))
  );
  const notebookPath = files.writeNotebook('a.ipynb', [COUNTED]);
  const run = one.call('run_cell', { notebookPath, cellId: 'c0' });
  await expect.poll(() => files.exists('starts')).toBe(true);

  const texts = Array.from({ length: 20 }, (_, i) => `text ${i}`);
  const reads = await Promise.all(
    texts.map((text, i) =>
      [one, two][i % 2].ok('read_file', {
        filePath: files.write(`${i}.txt`, text)
      })
    )
  );
  expect(reads.map(read => read.content)).toEqual(texts);
  await one.ok('interrupt_kernel', { notebookPath });
  expect(await run).toMatchObject({ errorName: 'KeyboardInterrupt' });

  const activity = () =>
    lab.page.evaluate(id => {
      const { engine, waysIn } =
        window.jupyterapp.pluginRegistry._plugins.get(id).service;
      const callers = engine.activity.log.map((entry: any) => entry.agent);
      return { connected: waysIn.connectedAgents, callers };
    }, 'jupyter-webmcp:plugin');
  const both = expect.arrayContaining(['One', '<b>Two</b>']);
  expect(await activity()).toEqual({ connected: both, callers: both });
  const report = await check(jupyter);
  expect(report.code).toBe(0);
  expect(report.output).toMatch(/Pages: 1 \(JupyterLab\)\nAgents: .*One/);
  expect(report.output).toMatch(/Tools: 21 \(get_context[^]*Next: Ready/);
  await one.client.close();
  await expect
    .poll(async () => (await activity()).connected)
    .not.toContain('One');
});

test('a cancelled run goes on, and oversized arguments cost only their own call', async ({
  jupyter,
  lab,
  files,
  startAgent
}) => {
  const agent = await startAgent(jupyter);
  const notebookPath = files.writeNotebook('a.ipynb', [COUNTED]);
  const cancel = new AbortController();
  const { signal } = cancel;
  const run = agent.call('run_cell', { notebookPath, all: true }, { signal });
  await expect.poll(() => files.exists('starts')).toBe(true);
  cancel.abort();
  await expect(run).rejects.toThrow();
  await expect
    .poll(async () => (await lab.ok('get_context')).pending)
    .toHaveLength(1);
  const [{ pendingId }] = (await agent.ok('get_context')).pending;
  const waiting = agent.ok('wait_for_result', { pendingId });

  for (const megabytes of [11, 33]) {
    const content = 'x'.repeat(megabytes * 1e6);
    const fileName = files.path('big.txt');
    expect(
      await agent.call('create_file', { fileName, content })
    ).toMatchObject({ code: 'TOO_LARGE' });
  }
  files.write('go', '');
  expect((await waiting).cells[0].output).toContain('end');
});

test('calls use the page touched last, and never a frozen one', async ({
  jupyter,
  lab,
  files,
  startAgent,
  openApart
}) => {
  const agent = await startAgent(jupyter);
  const tree = await openApart(jupyter.pageUrl('tree'));
  const appName = async () => (await agent.ok('get_context')).app.name;
  const touch = async ({ page }: typeof lab, name: string) => {
    await page.keyboard.press('Shift');
    await expect.poll(appName).toBe(name);
  };
  await touch(lab, 'JupyterLab');
  await touch(tree, 'Jupyter Notebook');
  const notebookPath = files.writeNotebook('a.ipynb', [COUNTED]);
  const { pendingId } = await agent.call('run_cell', {
    notebookPath,
    cellId: 'c0',
    timeout: 0
  });
  await touch(lab, 'JupyterLab');
  files.write('go', '');
  const done = await agent.ok('wait_for_result', { pendingId });
  expect(done.cells[0].output).toContain('end');

  const debug = await lab.page.context().newCDPSession(lab.page);
  await debug.send('Debugger.enable');
  const paused = new Promise(resolve => debug.once('Debugger.paused', resolve));
  const frozen = lab.page.evaluate('debugger');
  await paused;
  await agent.ok('create_file', { fileName: files.path('b'), content: '' });
  await debug.detach();
  await frozen;
  await expect.poll(appName).toBe('JupyterLab');
  expect(files.exists('b')).toBe(true);
});

test('a reload leaves the call in flight alone, and replays nothing', async ({
  jupyter,
  lab,
  files,
  startAgent
}) => {
  const agent = await startAgent(jupyter);
  const notebookPath = files.writeNotebook('a.ipynb', [COUNTED]);
  const run = agent.call('run_cell', { notebookPath, cellId: 'c0' });
  await expect.poll(() => files.exists('starts')).toBe(true);
  await lab.page.reload({ waitUntil: 'commit' });
  files.write('go', '');
  expect((await run).cells[0].output).toContain('end');
  await agent.ok('run_code', { notebookPath, code: '1' });
  expect(files.read('starts')).toBe('x');
  expect(agent.listChanges).toBe(0);
});

test('the page and the agents outlive a server restart, and its new token stays secret', async ({
  startJupyter,
  startAgent,
  startHttpAgent,
  openApart
}) => {
  const jupyter = await startJupyter();
  await openApart(jupyter.pageUrl('tree'));
  const agent = await startAgent(jupyter);
  await agent.ok('get_context');
  const httpAgent = await startHttpAgent(jupyter.url, jupyter.token);
  await httpAgent.ok('get_context');
  await jupyter.stop();
  // This call waits for the server, and the other agent's session ends with it.
  const waiting = agent.ok('get_context');
  await jupyter.start();
  await Promise.all([waiting, httpAgent.ok('get_context')]);

  const { log } = (jupyter as any).service;
  await jupyter.stop();
  expect(log()).not.toMatch(/Traceback|Task was destroyed/);

  Object.assign(jupyter, { token: [...jupyter.token].reverse().join('') });
  await jupyter.start();
  const filePath = jupyter.files.write('a.txt', `is ${jupyter.token}`);
  expect((await agent.ok('read_file', { filePath })).content).toBe(
    'is [token]'
  );
  expect(agent.listChanges).toBe(0);
  expect(agent.stderr).toBe('');
});
