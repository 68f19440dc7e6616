import { defineConfig } from '@playwright/test';
import { findTestChromium } from './scripts/programs.mjs';
import { launchOptions } from './tests/support/browser.ts';

const port = Number(process.env.TEST_PORT ?? 4390);

export default defineConfig({
  testDir: 'tests/e2e',
  fullyParallel: true,
  workers: 2,
  // These only end a test that hangs. They leave room for a machine that is busy with other work.
  timeout: 240_000,
  expect: { timeout: 60_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: {
    baseURL: `http://127.0.0.1:${port}/`,
    launchOptions: { ...launchOptions, executablePath: findTestChromium() },
    serviceWorkers: 'block',
  },
  webServer: { command: `node tests/support/serve.ts dist ${port}`, port },
});
