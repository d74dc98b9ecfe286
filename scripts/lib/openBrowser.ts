import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import manifest from '../../package.json';
import { ensureChromium, NO_CHROMIUM, ROOT_FLAGS } from './chromium';
import { CACHE } from './project';
import { freePort, startService } from './service';

const USUAL_DEBUGGING_PORT = 9222;
const BRIDGE_FLAG = '--bridge';
const PORT_WARNING =
  '  A bridge uses a debugging port with no password, which any user of this machine can use too.';

/** A script's arguments: whether they ask for a bridge, and the others. */
export function takeBridgeFlag(args: string[]): [boolean, string[]] {
  return [args.includes(BRIDGE_FLAG), args.filter(arg => arg !== BRIDGE_FLAG)];
}

/**
 * Opens a page in Chromium with WebMCP on, and returns what to tell the user
 * about connecting a bridge to it. A bridge needs a debugging port, through
 * which any user of the machine can act as this one.
 */
export async function openBrowser(
  url: string,
  forBridge: boolean
): Promise<string> {
  const { DISPLAY, WAYLAND_DISPLAY } = process.env;
  if (process.platform === 'linux' && !DISPLAY && !WAYLAND_DISPLAY) {
    return withoutBrowser('There is no display, so no browser was opened.');
  }
  const chromium = ensureChromium();
  if (!chromium) {
    return withoutBrowser(NO_CHROMIUM);
  }
  try {
    if (!forBridge) {
      await launchToStay(chromium, browserArguments(url));
      return `For a WebMCP bridge, start again with \`-- ${BRIDGE_FLAG}\` after the command.\n${PORT_WARNING}`;
    }
    const port = await freePort(USUAL_DEBUGGING_PORT);
    await startService(
      [chromium, `--remote-debugging-port=${port}`, ...browserArguments(url)],
      `http://127.0.0.1:${port}/json/version`
    );
    return `Through a WebMCP bridge to the browser that has just opened:\n${bridges(port)}
  So that browser closes when this command stops: save your work first.`;
  } catch (error) {
    return withoutBrowser(
      `The browser did not start. If it is still open from an earlier start, close it first. ${String(error)}`
    );
  }
}

/** The browser outlives this script, since its pages may hold unsaved edits. */
async function launchToStay(chromium: string, args: string[]): Promise<void> {
  const browser = spawn(chromium, args, { detached: true, stdio: 'ignore' });
  await once(browser, 'spawn');
  browser.unref();
  browser.on('exit', code => {
    // With no port to ask, this is the only sign of a browser that did not start.
    if (code !== 0) {
      console.log('The browser has ended. Jupyter is still at the URL above.');
    }
  });
}

function browserArguments(url: string): string[] {
  // A profile serves one browser at a time, so each server has its own.
  const profile = join(CACHE, `browser-${new URL(url).port}`);
  mkdirSync(profile, { recursive: true, mode: 0o700 });
  // Any user can read a command line, so the URL and its token go in a file.
  const redirect = join(profile, 'open.html');
  writeFileSync(redirect, `<meta http-equiv="refresh" content="0;url=${url}">`);
  return [
    '--enable-features=WebMCP',
    `--user-data-dir=${profile}`,
    '--no-first-run',
    '--no-default-browser-check',
    ...ROOT_FLAGS,
    pathToFileURL(redirect).href
  ];
}

function withoutBrowser(reason: string): string {
  return `Through a WebMCP bridge. ${reason}
  Open the URL in a Chrome started with
    --enable-features=WebMCP --remote-debugging-port=${USUAL_DEBUGGING_PORT} --user-data-dir=FOLDER
  and then use
${bridges(USUAL_DEBUGGING_PORT)}`;
}

function bridges(port: number): string {
  const endpoint = `http://127.0.0.1:${port}`;
  const { devDependencies: versions } = manifest;
  return `    npx -y @playwright/mcp@${versions['@playwright/mcp']} --cdp-endpoint=${endpoint} --timeout-settle=0 --redact-url-params=token
  or
    npx -y chrome-devtools-mcp@${versions['chrome-devtools-mcp']} --browserUrl=${endpoint} --categoryExperimentalWebmcp
${PORT_WARNING}`;
}
