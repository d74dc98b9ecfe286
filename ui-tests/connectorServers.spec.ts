import { chmodSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, Files, freePort, Jupyter } from './support';
import { check } from './support/agent';
import {
  buildAndPlot,
  startedServers,
  stopStartedServers,
  test
} from './support/connectorFixtures';

test('started first, it lists the tools, says what to start, and opens a page to show a document', async ({
  lab,
  startAgent,
  openApart
}) => {
  const jupyter = new Jupyter(await freePort(), { baseUrl: '/a%20b/' });
  const home = new Files(jupyter.home);
  home.write('browser', `#!/bin/sh\necho "$1" >> "${jupyter.home}/opened"`);
  chmodSync(home.hostPath('browser'), 0o755);
  const env = { BROWSER: home.hostPath('browser') };
  try {
    const quiet = await startAgent(jupyter, {
      env,
      args: ['--no-browser', '--no-server']
    });
    const eager = await startAgent(jupyter, { env, args: [] });
    expect((await quiet.toolNames()).sort()).toEqual(
      (await lab.toolNames()).sort()
    );
    expect(await quiet.reply('get_context')).toMatchObject({
      isError: true,
      result: { error: expect.stringMatching(/No Jupyter server.*jupyter lab/) }
    });
    expect(await check(jupyter, { args: ['--no-server'] })).toMatchObject({
      code: 1,
      output: expect.stringMatching(/Servers: 0\nNext: .*jupyter lab/)
    });

    await jupyter.start();
    expect(await check(jupyter)).toMatchObject({
      code: 0,
      output: expect.stringContaining('Engine: keeper')
    });
    const paths = ['a.txt', 'b.txt'].map(name => jupyter.files.write(name, ''));
    expect(await quiet.call('open_document', { path: paths[0] })).toMatchObject(
      {
        needsPage: true,
        error: expect.stringContaining(jupyter.url)
      }
    );
    await eager.ok('list_directory');
    expect(home.exists('opened')).toBe(false);

    const calls = paths.map(path => eager.ok('open_document', { path }));
    await expect
      .poll(() => (home.exists('opened') ? home.read('opened') : ''))
      .toContain('\n');
    await openApart(home.read('opened').trim());
    await Promise.all(calls);
    expect(home.read('opened').trim().split('\n')).toHaveLength(1);
    expect(home.read('opened')).not.toContain(jupyter.token);
    expect((await quiet.ok('get_context')).documents).toHaveLength(2);
    expect([quiet.listChanges, eager.listChanges]).toEqual([0, 0]);
  } finally {
    await jupyter.dispose();
  }
});

test('of several servers it takes the deepest root, and waits for that one when it is down', async ({
  jupyter: outer,
  files,
  startAgent
}) => {
  const { JUPYTER_RUNTIME_DIR } = outer.env;
  const inner = new Jupyter(await freePort(), { env: { JUPYTER_RUNTIME_DIR } });
  files.write('inner/deep/which.txt', 'inner');
  files.write('inner-not/which.txt', 'outer');
  rmSync(inner.root, { recursive: true });
  symlinkSync(files.hostPath('inner'), inner.root);
  const at = (root: string) => ({ root, env: outer.env });
  const runtime = new Files(JUPYTER_RUNTIME_DIR);
  const known = runtime.list();
  try {
    await inner.start();
    const [deep, beside, outside] = await Promise.all(
      [files.hostPath('inner/deep'), files.hostPath('inner-not'), outer.home]
        .map(at)
        .map(place => startAgent(place))
    );
    await deep.ok('read_file', { filePath: 'deep/which.txt' });
    await beside.ok('read_file', {
      filePath: files.path('inner-not/which.txt')
    });
    const { error } = await outside.call('get_context');
    expect(error).toContain('Several Jupyter servers');
    for (const server of [outer, inner]) {
      expect(error).toContain(`${server.url} (root ${server.root})`);
      expect(error).not.toContain(server.token);
    }

    // A killed server leaves its runtime file behind.
    const { pid } = await inner.api('GET', 'webmcp/status');
    const notebookPath = inner.files.writeNotebook('a.ipynb', [
      "open('started', 'w').close()\nimport time; time.sleep(60)"
    ]);
    const run = deep.call('run_cell', { notebookPath, all: true });
    await expect.poll(() => inner.files.exists('started')).toBe(true);
    process.kill(pid, 'SIGKILL');
    expect((await run).error).toMatch(/lost during the call.*may have taken/);
    await inner.stop();
    expect(readdirSync(JUPYTER_RUNTIME_DIR)).toContain(`jpserver-${pid}.json`);
    // So do a half-written file, and one whose pid and port are others' now.
    runtime.write('jpserver-1.json', '{"url": ');
    const { url, token } = outer;
    runtime.write(
      'jpserver-2.json',
      JSON.stringify({ url, token, pid: process.pid, root_dir: inner.root })
    );

    await outside.ok('get_context');
    expect((await check(outer)).output).toContain('Servers: 1\n');

    const waiting = deep.ok('read_file', { filePath: 'deep/which.txt' });
    await inner.start();
    expect((await waiting).content).toBe('inner');
  } finally {
    await inner.dispose();
    const added = runtime.list().filter(name => !known.includes(name));
    for (const name of added.filter(name => name.startsWith('jpserver-'))) {
      rmSync(runtime.hostPath(name));
    }
  }
});

test('with no server running, two agents start one between them, which plots with no page and outlives them', async ({
  startAgent
}) => {
  const place = new Jupyter(await freePort(), {});
  place.files.write(
    'jupyterlab.py',
    'raise SystemExit("Imported from the folder")'
  );
  // The user's own configuration must not open this server to others.
  new Files(place.env.JUPYTER_CONFIG_DIR).write(
    'jupyter_server_config.py',
    'c.ServerApp.ip = "localhost"\nc.ServerApp.token = ""\nc.IdentityProvider.token = ""'
  );
  try {
    const { env } = place;
    const agents = await Promise.all(
      [1, 2].map(() => startAgent(place, { env }))
    );
    const replies = await Promise.all(
      agents.map(agent => agent.reply('list_directory'))
    );
    await buildAndPlot(agents[0], 'plot.ipynb');
    await Promise.all(agents.map(agent => agent.client.close()));

    expect(startedServers(place)).toMatchObject([
      { hostname: '127.0.0.1', root_dir: place.root }
    ]);
    const [{ url, token }] = startedServers(place);
    const told = replies.filter(({ text }) => text.includes('was started'));
    expect(told).toHaveLength(1);
    expect(told[0].text).toContain(url);
    expect(told[0].text).not.toContain(token);
    expect((await fetch(`${url}api/contents`)).status).toBe(403);
    expect((await check(place)).output).toContain(`Using: ${url}`);
  } finally {
    await stopStartedServers(place);
    await place.dispose();
  }
});

test('--url takes its token from the environment, and never repeats it', async ({
  jupyter,
  lab,
  startAgent
}) => {
  const remote = {
    root: jupyter.home,
    env: { ...jupyter.env, JUPYTER_RUNTIME_DIR: join(jupyter.home, 'none') }
  };
  const options = (JUPYTER_TOKEN: string, url = jupyter.url.slice(0, -1)) => ({
    args: ['--url', url],
    env: { JUPYTER_TOKEN }
  });
  const agent = await startAgent(remote, options(`${jupyter.token}\n`));
  expect((await agent.ok('get_context')).app).toEqual(
    (await lab.ok('get_context')).app
  );

  const wrong = await startAgent(remote, options('wrong-secret'));
  const { text } = await wrong.reply('get_context');
  expect(text).toContain('refused the token in JUPYTER_TOKEN');
  expect(text + wrong.stderr + jupyter.log()).not.toContain('wrong-secret');

  const nobody = `http://127.0.0.1:${await freePort()}/`;
  for (const [given, message] of [
    [options(''), 'needs a token'],
    [options(`a\n${jupyter.token}`), 'characters that no header can'],
    [options(jupyter.token, `${jupyter.url}lab`), 'without /lab'],
    [options(jupyter.token, nobody), 'does not answer'],
    [options('', jupyter.pageUrl()), 'put the token in JUPYTER_TOKEN'],
    [options('', 'localhost:8888'), 'http://']
  ] as const) {
    const { code, output } = await check(remote, {
      ...given,
      args: [...given.args]
    });
    expect(code).not.toBe(0);
    expect(output).toContain(message);
    expect(output).not.toContain(jupyter.token);
  }
});
