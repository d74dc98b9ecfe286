import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from '@playwright/test';
import { ROOT } from './project';

const NAMES = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable'
];
const USUAL_PLACES = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe'
];

/** CHROME_PATH, or else the Chrome or Chromium of the system or of Playwright. */
export function findChromium(): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const onPath = NAMES.flatMap(name => folders.map(dir => join(dir, name)));
  return (
    process.env.CHROME_PATH ??
    [...onPath, ...USUAL_PLACES, chromium.executablePath()].find(existsSync)
  );
}

/** Finds a Chromium, or tries to install Playwright's. */
export function ensureChromium(): string | undefined {
  if (!findChromium()) {
    const cli = join(ROOT, 'node_modules/@playwright/test/cli.js');
    spawnSync(process.execPath, [cli, 'install', '--no-shell', 'chromium'], {
      stdio: 'inherit'
    });
  }
  return findChromium();
}

export const NO_CHROMIUM =
  'No Chrome or Chromium was found. Install one, or set CHROME_PATH to its path.';

/** Chromium refuses to start as root with its sandbox on. */
export const ROOT_FLAGS = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
