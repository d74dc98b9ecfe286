import { ensureChromium, NO_CHROMIUM } from './lib/chromium';
import { buildExtension } from './lib/extension';
import { installPython } from './lib/python';
import { fail, runPackage } from './lib/run';
import { runUnitTests } from './lib/unitTests';

const args = process.argv.slice(2).filter(arg => arg !== '--all');
if (process.argv.includes('--all')) {
  // Each slow suite installs what it needs, into an environment of its own.
  process.env.JUPYTER_WEBMCP_SLOW = '1';
}

installPython(['lab', 'test']);
buildExtension();
if (!ensureChromium()) {
  fail(NO_CHROMIUM);
}
// Arguments pick browser tests, so the unit tests run only without any.
if (args.length === 0) {
  runUnitTests();
}
runPackage('@playwright/test/cli.js', ['test', '--config=ui-tests', ...args]);
