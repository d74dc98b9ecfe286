import { defineConfig } from '@playwright/test';
import {
  FRONTENDS,
  OLDEST_FRONTENDS,
  type FrontendOption
} from './frontends/frontends';
import { launchOptions } from './support/browser';

const FLOWS = '**/frontends/flows.spec.ts';
const SLOW = '**/slow/**';
const RUNS_ALL = Boolean(process.env.JUPYTER_WEBMCP_SLOW);

export default defineConfig<object, FrontendOption>({
  outputDir: '../test-results',
  timeout: 60_000,
  expect: { timeout: 10_000 },
  forbidOnly: Boolean(process.env.CI),
  retries: 0,
  workers: 1,
  reporter: 'list',
  reportSlowTests: null,
  use: { launchOptions: launchOptions(), screenshot: 'only-on-failure' },
  projects: [
    { name: 'main', testIgnore: [FLOWS, SLOW] },
    ...[...FRONTENDS, ...(RUNS_ALL ? OLDEST_FRONTENDS : [])].map(frontend => ({
      name: frontend.name,
      testMatch: FLOWS,
      use: { frontend }
    })),
    ...(RUNS_ALL
      ? [{ name: 'slow', testMatch: `${SLOW}/*.spec.ts`, timeout: 600_000 }]
      : [])
  ]
});
