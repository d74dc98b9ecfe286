import { defineConfig } from '@playwright/test';
import { launchOptions } from './support/browser';

export default defineConfig({
  outputDir: '../test-results',
  timeout: 60_000,
  expect: { timeout: 10_000 },
  forbidOnly: Boolean(process.env.CI),
  retries: 0,
  workers: 1,
  reporter: 'list',
  reportSlowTests: null,
  use: { launchOptions: launchOptions(), screenshot: 'only-on-failure' },
  projects: [{ name: 'lab', testIgnore: '**/slow/**' }]
});
