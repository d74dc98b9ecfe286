import { execFileSync } from 'node:child_process';
import { readdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT, venvProgram } from '../../scripts/lib/project';
import { expect, Jupyter, temporaryFolder, type App } from '../support';
import {
  buildAndPlot,
  stopStartedServers,
  test
} from '../support/connectorFixtures';
import { startLite } from '../support/lite';
import { createRunAndFix, FIXED_NOTEBOOK } from '../support/mainJob';

let scratch: string;

function python(venv: string, args: string[], env = process.env): string {
  return execFileSync(venvProgram('python', venv), args, {
    cwd: scratch,
    encoding: 'utf8',
    env,
    stdio: 'pipe'
  });
}

/** A new environment outside the checkout, with these packages. */
function install(name: string, packages: string[], { node = false } = {}) {
  const venv = join(scratch, name);
  python(join(ROOT, '.venv'), ['-m', 'venv', venv]);
  const PATH = node ? process.env.PATH : dirname(venvProgram('python', venv));
  python(venv, ['-m', 'pip', 'install', ...packages], { ...process.env, PATH });
  return { venv, installed: python(venv, ['-m', 'pip', 'freeze']) };
}

function built(ending: string): string {
  const dist = join(scratch, 'dist');
  return join(
    dist,
    readdirSync(dist).find(name => name.endsWith(ending))!
  );
}

/** The main job, and the tools that go through jupyterlab-ai-commands. */
async function doMainJob(app: App): Promise<void> {
  await expect.poll(() => app.toolNames()).toHaveLength(21);
  await createRunAndFix(app, 'main.ipynb');
  const { kernels, kernelspecs } = await app.ok('get_context');
  expect(kernels).toMatchObject([{ notebookPath: 'main.ipynb' }]);
  expect(kernelspecs[0]).toMatchObject({ language: 'python' });

  const command = (name: string, args: object) =>
    app.ok('execute_command', {
      command_id: `jupyterlab-ai-commands:${name}`,
      args
    });
  await app.ok('create_file', { fileName: 'notes/a.txt', content: 'a' });
  await command('copy-file', {
    sourcePath: 'notes/a.txt',
    destinationPath: 'notes/b.txt'
  });
  await command('rename-file', {
    oldPath: 'notes/b.txt',
    newPath: 'notes/c.txt'
  });
  await command('delete-file', { filePath: 'notes/a.txt' });
  const listing = JSON.stringify(
    await app.ok('list_directory', { path: 'notes' })
  );
  expect(listing.match(/\w+\.txt/g)).toEqual(['c.txt']);
  await app.ok('open_document', { path: 'notes/c.txt' });
  await expect(app.page.locator('.jp-FileEditor .cm-content')).toHaveText('a');
  expect(await app.dialogs()).toEqual([]);
}

test.beforeAll(() => {
  test.setTimeout(600_000);
  scratch = temporaryFolder();
  const { venv } = install('builder', ['build']);
  python(venv, ['-m', 'build', '--outdir=dist', ROOT]);
});

test.afterAll(() => rmSync(scratch, { recursive: true, force: true }));

const INSTALLS = [
  {
    title: 'the wheel works with no Node, on the oldest JupyterLab',
    packages: () => [built('.whl'), 'jupyterlab==4.4.0'],
    has: /jupyterlab.ai.commands==0\.4/
  },
  {
    title: 'the sdist works with no Node, beside jupyterlite-ai',
    packages: () => [
      built('.tar.gz'),
      'jupyterlab<5',
      'jupyterlite-ai==0.20.*'
    ],
    has: /jupyterlab.ai.commands==0\.3\.1/
  },
  {
    title: 'a git URL works, on the newest JupyterLab',
    packages: () => [`git+${pathToFileURL(ROOT)}`, 'jupyterlab<5'],
    has: /jupyter.webmcp @ git\+file:/,
    node: true
  }
];

for (const [index, { title, packages, has, node }] of INSTALLS.entries()) {
  test(title, async ({ startJupyter, openApp }) => {
    const { venv, installed } = install(`env${index}`, packages(), { node });
    expect(installed).toMatch(has);
    expect(python(venv, ['-m', 'jupyter', 'webmcp', '--help'])).toContain(
      'MCP'
    );
    const jupyter = await startJupyter({ venv });
    await doMainJob(await openApp(jupyter.pageUrl()));
    expect((await jupyter.api('GET', 'webmcp/status')).engine).toBe('keeper');
    expect(jupyter.files.readNotebook('main.ipynb')).toMatchObject(
      FIXED_NOTEBOOK
    );
  });
}

test('with the wheel, no Node and no browser, an agent in an empty folder gets its plot', async ({
  startAgent
}) => {
  const wheel = built('.whl');
  const { venv } = install('agent', [`${wheel}[lab]`, 'matplotlib']);
  // It lends its folders, and is never started.
  const place = new Jupyter(0, { venv });
  const env = { ...place.env, PATH: dirname(venvProgram('python', venv)) };
  try {
    const agent = await startAgent(place, { args: [], env });
    const context = await agent.ok('get_context');
    expect(context).toMatchObject({
      engine: 'keeper',
      serverNote: expect.stringContaining('was started')
    });
    await buildAndPlot(agent, 'plot.ipynb');
    const [, plot] = place.files.readNotebook('plot.ipynb').cells;
    expect(plot.outputs[0].data).toHaveProperty(['image/png']);
  } finally {
    await stopStartedServers(place);
    await place.dispose();
  }
});

test('the wheel is all that a JupyterLite site needs, beside jupyterlite-ai', async ({
  openApp
}) => {
  const { venv, installed } = install('lite', [
    `${built('.whl')}[lite]`,
    'jupyterlite-ai==0.20.*'
  ]);
  expect(installed).toMatch(/jupyterlab.ai.commands==0\.3\.1/);
  const site = await startLite('packaged', { venv, wheels: [] });
  try {
    await doMainJob(await openApp(site.pageUrl('lab/index.html')));
  } finally {
    await site.dispose();
  }
});
