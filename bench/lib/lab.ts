import {
  launchBrowser,
  newContext,
  openApp,
  startJupyter,
  type App,
  type Jupyter
} from '../../ui-tests/support/plain';
import type { Cleanup } from './cleanup';

export interface Lab {
  jupyter: Jupyter;
  app: App;
}

/** JupyterLab with this extension, in a new browser. */
export async function startLab(cleanup: Cleanup): Promise<Lab> {
  const [jupyter, browser] = await Promise.all([
    startJupyter(),
    launchBrowser()
  ]);
  cleanup(() => jupyter.dispose());
  cleanup(() => browser.close());
  const app = await openApp(await newContext(browser), jupyter.pageUrl());
  return { jupyter, app };
}
