import { defineConfig } from '@playwright/test';
import { HEADLESS_SHELL, launchOptions } from './e2e/lab/chromium';

export default defineConfig({
  testDir: 'e2e/browser',
  testMatch: '*.spec.ts',
  // `npm test` runs the cluster suite beside this one, and more at once starves a small machine.
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: 'list',
  use: {
    viewport: { width: 1440, height: 900 },
    launchOptions: launchOptions(HEADLESS_SHELL),
    screenshot: 'only-on-failure',
  },
});
