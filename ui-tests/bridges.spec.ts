import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findChromium, ROOT_FLAGS } from '../scripts/lib/chromium';
import { ROOT } from '../scripts/lib/project';
import {
  expect,
  Files,
  isolatedEnv,
  OFFLINE_FLAGS,
  test,
  type Result
} from './support';
import {
  DevToolsBridge,
  PlaywrightBridge,
  type Bridge,
  type ServerConfig
} from './support/bridges';
import { Agent } from './support/agent';
import { createRunAndFix, FIXED_NOTEBOOK } from './support/mainJob';
import { runNpmScript, type RunningScript } from './support/npmScript';

const documented = [
  ...readFileSync(join(ROOT, 'docs/clients.md'), 'utf8').matchAll(
    /^```json\n(.*?)^```/gms
  )
].map(([, json]) => JSON.parse(json));

/** The configuration in docs/clients.md that has this argument. */
function configWith(flag: string): ServerConfig {
  return documented
    .flatMap(block => Object.values<ServerConfig>(block.mcpServers ?? {}))
    .find(({ args }) => args.some(arg => arg.startsWith(flag)))!;
}

const PRIVATE = ['--no-usage-statistics', '--no-performance-crux'];

const BRIDGES = [
  {
    name: 'Playwright MCP',
    create: () => new PlaywrightBridge(),
    attaching: configWith('--cdp-endpoint='),
    extraArgs: (scratch: Files) => [`--output-dir=${scratch.hostPath('out')}`],
    launching(scratch: Files): ServerConfig {
      const { command, args } = configWith('--config=');
      const config = structuredClone(documented.find(block => block.browser));
      config.browser.launchOptions.args.push(...OFFLINE_FLAGS);
      scratch.write('webmcp.json', JSON.stringify(config));
      return {
        command,
        args: [
          ...args.map(arg => arg.replace('/path/to', scratch.hostPath())),
          `--executable-path=${findChromium()}`,
          ...ROOT_FLAGS
        ]
      };
    }
  },
  {
    name: 'chrome-devtools-mcp',
    create: () => new DevToolsBridge(),
    attaching: configWith('--browserUrl='),
    extraArgs: () => [...PRIVATE, ...documented.find(Array.isArray)!],
    launching(): ServerConfig {
      const { command, args } = configWith('--chromeArg=');
      const flags = [...OFFLINE_FLAGS, ...ROOT_FLAGS, '--lang=en-US'];
      return {
        command,
        args: [
          ...args,
          `--executablePath=${findChromium()}`,
          '--viewport=1280x800',
          ...flags.map(flag => `--chromeArg=${flag}`)
        ]
      };
    }
  }
];

const PLOT = `import matplotlib.pyplot as plt
plt.figure(figsize=(4, 3), dpi=100, facecolor="#ff00ff").text(0.5, 0.5, "plot")
plt.gca().set_axis_off()`;

/** Runs a plot at the end of a long notebook, and takes a screenshot as told. */
async function screenshotOfPlot(bridge: Bridge, files: Files): Promise<string> {
  const filler = Array.from({ length: 40 }, (_, index) => `x = ${index}`);
  const path = files.writeNotebook('plot.ipynb', [...filler, PLOT]);
  const run: Result = await bridge.call('run_cell', {
    notebookPath: path,
    cellId: 'c40'
  });
  expect(run).toMatchObject({ success: true });
  const shown = await bridge.call('open_document', { path, cellId: 'c40' });
  expect(shown).toMatchObject({ success: true, selector: expect.any(String) });
  return bridge.screenshot(shown.selector);
}

async function countMagenta(png: string): Promise<number> {
  const response = await fetch(`data:image/png;base64,${png}`);
  const image = await createImageBitmap(await response.blob());
  const { width, height } = image;
  const canvas = new OffscreenCanvas(width, height).getContext('2d')!;
  canvas.drawImage(image, 0, 0);
  const pixels = canvas.getImageData(0, 0, width, height).data;
  return new Uint32Array(pixels.buffer).filter(rgba => rgba === 0xffff00ff)
    .length;
}

test.describe.configure({ timeout: 120_000 });

let bridge: Bridge | undefined;
let started: RunningScript | undefined;
test.afterEach(async () => {
  await bridge?.close();
  await started?.stop();
});

for (const { name, create, launching, extraArgs } of BRIDGES) {
  test(`${name} creates, runs and fixes a notebook, and sees its plot`, async ({
    startJupyter,
    page
  }) => {
    const jupyter = await startJupyter();
    const scratch = new Files(jupyter.home, 'bridge');
    const { command, args } = launching(scratch);
    bridge = create();
    await bridge.connect({
      command,
      args: [...args, ...extraArgs(scratch), '--headless', '--isolated']
    });
    await bridge.navigate(jupyter.pageUrl());
    await bridge.waitForTools();

    bridge.transcript = '';
    await createRunAndFix(bridge, 'main.ipynb');
    expect(jupyter.files.readNotebook('main.ipynb')).toMatchObject(
      FIXED_NOTEBOOK
    );
    expect(bridge.transcript).not.toContain(jupyter.token);

    const png = await screenshotOfPlot(bridge, jupyter.files);
    // The figure is about 330 by 250 pixels once its margins are trimmed.
    expect(await page.evaluate(countMagenta, png)).toBeGreaterThan(75_000);
  });
}

/** Runs `npm start` with a headless browser, which notes its pid and arguments in `home`. */
function npmStart(home: Files, args: string[]): Promise<RunningScript> {
  const flags = ['--headless', '--lang=en-US', ...OFFLINE_FLAGS];
  home.write(
    'chromium',
    `#!/bin/sh\necho $$ > "${home.hostPath('pid')}"\necho "$@" > "${home.hostPath('arguments')}"\nexec "${findChromium()}" "${flags.join('" "')}" "$@"`
  );
  chmodSync(home.hostPath('chromium'), 0o755);
  return runNpmScript(['start', '--', ...args], {
    ...isolatedEnv(home.hostPath()),
    CHROME_PATH: home.hostPath('chromium'),
    DISPLAY: process.env.DISPLAY ?? ':0'
  });
}

test('npm start opens no debugging port, and Ctrl+C ends kernels in good order and leaves the browser', async ({}, testInfo) => {
  const home = new Files(testInfo.outputPath());
  const work = new Files(home.hostPath('work'));
  started = await npmStart(home, [work.hostPath()]);
  await expect
    .poll(() => home.exists('arguments') && home.read('arguments'))
    .toEqual(expect.stringContaining('open.html'));
  const browser = Number(home.read('pid'));
  const agent = new Agent();
  try {
    expect(home.read('arguments')).not.toContain('--remote-debugging');
    expect(started.printed).toContain('-- --bridge');

    const env = isolatedEnv(home.hostPath());
    await agent.overStdio({ root: work.hostPath(), env });
    const notebookPath = work.writeNotebook('a.ipynb', [
      "log = open('log', 'w')\nlog.write('kept')"
    ]);
    await agent.ok('run_cell', { notebookPath, all: true });
    expect(work.read('log')).toBe('');
    await started.stop();
    expect(work.read('log')).toBe('kept');
    expect(() => process.kill(browser, 0)).not.toThrow();
  } finally {
    await agent.client.close();
    process.kill(browser);
  }
});

test('npm start --bridge prints the documented commands, and both reach its browser', async ({}, testInfo) => {
  const home = new Files(testInfo.outputPath());
  const work = new Files(home.hostPath('my work'));
  started = await npmStart(home, ['--bridge', work.hostPath()]);
  expect(started.printed).toMatch(/\/.venv\/bin\/jupyter"? webmcp/);
  expect(started.printed).toContain('browser closes when this command stops');
  const port = started.printed.match(/--cdp-endpoint=\S+:(\d+)/)![1];

  for (const { name, create, attaching, extraArgs } of BRIDGES) {
    const { command } = attaching;
    const args = attaching.args.map(arg => arg.replace('9222', port));
    expect(started.printed).toContain([command, ...args].join(' '));
    bridge = create();
    await bridge.connect({ command, args: [...args, ...extraArgs(home)] });
    await bridge.waitForTools();
    const file = { fileName: `${name}.txt`, content: name };
    expect(await bridge.call('create_file', file)).toMatchObject({
      success: true
    });
    expect(work.read(file.fileName)).toBe(name);
    await bridge.close();
  }
});
