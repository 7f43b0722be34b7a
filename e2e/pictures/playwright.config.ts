// Retakes the README's pictures, after a build: npx playwright test -c e2e/pictures
import { defineConfig } from '@playwright/test';

export default defineConfig({
  testMatch: 'readme.ts',
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: { host: 'browser' },
});
