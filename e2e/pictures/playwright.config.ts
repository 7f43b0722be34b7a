// Retakes the README's picture: npx playwright test -c e2e/pictures
import { defineConfig } from '@playwright/test';

export default defineConfig({ testMatch: 'readme.ts', expect: { timeout: 30_000 }, use: { host: 'electron' } });
