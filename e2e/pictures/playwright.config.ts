// Retakes the pictures of the README and the manual, after a build: npx playwright test -c e2e/pictures
import { defineConfig } from '@playwright/test';

export default defineConfig({
  testMatch: 'readme.ts',
  timeout: 300_000,
  expect: { timeout: 30_000 },
  use: { host: 'browser', actionTimeout: 30_000 },
});
