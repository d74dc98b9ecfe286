import type { Browser, CDPSession } from '@playwright/test';
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { CACHE, LABEXTENSION, VENV } from '../../scripts/lib/project';
import {
  App,
  launchBrowser,
  newContext,
  startJupyter,
  type Jupyter
} from '../../ui-tests/support/plain';
import type { Cleanup } from '../lib/cleanup';
import type { Options } from '../lib/options';
import { printTable, progress, ratio, whole } from '../lib/report';
import { inTurn, median } from '../lib/statistics';
import { quiet } from '../lib/user';

const TIME_TARGET = 1.03;
const SCRIPT_TARGET_KB = 80;
const IDLE_SECONDS = 20;
const EXTENSION = 'jupyter-webmcp';
const OUR_SCRIPTS = `/extensions/${EXTENSION}/`;

/** jupyterlab-ai-commands, and the extensions that it installs. */
const DEPENDENCIES = [
  'jupyterlab-ai-commands',
  'jupyterlab-diff',
  'jupyterlab-cell-input-footer-extension'
];

/** What the extension costs a user whose agent does nothing. */
export async function startup(
  { rounds }: Options,
  cleanup: Cleanup
): Promise<void> {
  const browser = await launchBrowser();
  cleanup(() => browser.close());
  const servers = await Promise.all(
    [[], [EXTENSION], [EXTENSION, ...DEPENDENCIES]].map(async blocked => {
      const jupyter = await startWithout(blocked);
      cleanup(() => jupyter.dispose());
      return { jupyter, ms: [] as number[] };
    })
  );
  for (let round = 0; round <= rounds * 3; round++) {
    for (const { jupyter, ms } of inTurn(servers, round)) {
      ms.push(await timeToRestored(browser, jupyter));
    }
  }
  const [ours, plain, alone] = servers.map(({ ms }) => median(ms.slice(1)));
  const against = (ms: number): string =>
    `${whole(ours)} ms against ${whole(ms)} (${ratio(ours / ms, TIME_TARGET)})`;

  const app = new App(await (await newContext(browser)).newPage());
  const urls: string[] = [];
  app.page.on('request', request => urls.push(request.url()));
  // Coverage counts only the code that is compiled after it has begun.
  const session = await app.page.context().newCDPSession(app.page);
  await session.send('Profiler.enable');
  await session.send('Profiler.startPreciseCoverage', { callCount: true });
  await app.page.goto(servers[0].jupyter.pageUrl());
  await app.ready();
  await quiet(app);
  const kB = gzippedKB(urls);
  printTable('Start-up and idling', [
    ['Measure', 'Result'],
    ['Start-up, against no extension', against(plain)],
    ['Start-up, against none of its dependencies either', against(alone)],
    [
      'Gzipped script loaded at start',
      `${kB.toFixed(1)} kB (${ratio(kB / SCRIPT_TARGET_KB, 1)} of the limit)`
    ],
    [`Its functions called in ${IDLE_SECONDS} s idle`, await idleCalls(session)]
  ]);
}

/** A disabled extension's entry script still loads, so these are left out altogether. */
async function startWithout(extensions: string[]): Promise<Jupyter> {
  const installed = join(VENV, 'share/jupyter/labextensions');
  const folder = join(CACHE, `bench/extensions-${extensions.length}`);
  rmSync(folder, { recursive: true, force: true });
  cpSync(installed, folder, {
    recursive: true,
    dereference: true,
    filter: path => !extensions.includes(relative(installed, path))
  });
  return startJupyter({ args: [`--LabApp.labextensions_path=${folder}`] });
}

/** From the navigation, with an empty cache, until JupyterLab has its layout back. */
async function timeToRestored(
  browser: Browser,
  jupyter: Jupyter
): Promise<number> {
  const context = await newContext(browser);
  const page = await context.newPage();
  await page.goto(jupyter.pageUrl(), { waitUntil: 'commit' });
  await page.waitForFunction(() => window.jupyterapp, null, { polling: 20 });
  const ms = await page.evaluate(() =>
    window.jupyterapp.restored.then(() => performance.now())
  );
  await context.close();
  return ms;
}

function gzippedKB(urls: string[]): number {
  return urls
    .filter(url => url.includes(OUR_SCRIPTS))
    .map(url => join(LABEXTENSION, 'static', basename(new URL(url).pathname)))
    .reduce((kB, file) => kB + gzipSync(readFileSync(file)).length / 1000, 0);
}

/** Counted by V8's precise coverage, which misses no call however short. */
async function idleCalls(session: CDPSession): Promise<string> {
  await session.send('Profiler.takePreciseCoverage');
  await delay(IDLE_SECONDS * 1000);
  const { result } = await session.send('Profiler.takePreciseCoverage');
  const count = (scripts: typeof result): string =>
    whole(
      scripts
        .flatMap(({ functions }) => functions)
        .reduce((sum, { ranges }) => sum + ranges[0].count, 0)
    );
  const ours = result.filter(({ url }) => url.includes(OUR_SCRIPTS));
  for (const { functionName, ranges } of ours.flatMap(each => each.functions)) {
    const [{ count, startOffset }] = ranges;
    progress(
      `${count} idle calls of ${functionName || 'a function'} at ${startOffset}`
    );
  }
  return `${count(ours)}, of ${count(result)} in the page`;
}
