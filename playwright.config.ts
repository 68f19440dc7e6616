import { defineConfig } from '@playwright/test';
import { launchOptions } from './tests/support/browser.ts';

const port = Number(process.env.TEST_PORT ?? 4390);

export default defineConfig({
  testDir: 'tests/e2e',
  fullyParallel: true,
  workers: 2,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: { baseURL: `http://127.0.0.1:${port}/`, launchOptions, serviceWorkers: 'block' },
  webServer: { command: `node tests/support/serve.ts dist ${port}`, port },
});
