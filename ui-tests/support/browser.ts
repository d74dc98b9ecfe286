import {
  chromium,
  type Browser,
  type BrowserContext,
  type LaunchOptions
} from '@playwright/test';
import { findChromium } from '../../scripts/lib/chromium';

/** Chromium keeps the last --enable-features only, so this repeats Playwright's own. */
export const WEBMCP_FLAG = '--enable-features=WebMCP,CDPScreenshotNewSurface';

export const OFFLINE_FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-quic',
  '--disable-sync',
  '--no-first-run',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost'
];

export function launchOptions({ webmcp = true } = {}): LaunchOptions {
  return {
    executablePath: findChromium(),
    args: [...OFFLINE_FLAGS, ...(webmcp ? [WEBMCP_FLAG] : [])]
  };
}

export function launchBrowser({
  webmcp = true,
  ...options
}: LaunchOptions & { webmcp?: boolean } = {}): Promise<Browser> {
  return chromium.launch({ ...launchOptions({ webmcp }), ...options });
}

export const VIEWPORT = { width: 1280, height: 800 };

export function newContext(browser: Browser): Promise<BrowserContext> {
  return browser.newContext({ locale: 'en-US', viewport: VIEWPORT });
}
