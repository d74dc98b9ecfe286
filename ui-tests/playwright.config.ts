import { defineConfig } from '@playwright/test';
import { FRONTENDS, type FrontendOption } from './frontends/frontends';
import { launchOptions } from './support/browser';

const FLOWS = '**/frontends/flows.spec.ts';
const SLOW = '**/slow/**';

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
    ...FRONTENDS.map(frontend => ({
      name: frontend.name,
      testMatch: FLOWS,
      use: { frontend }
    })),
    ...(process.env.JUPYTER_WEBMCP_SLOW
      ? [{ name: 'slow', testMatch: `${SLOW}/*.spec.ts`, timeout: 600_000 }]
      : [])
  ]
});
