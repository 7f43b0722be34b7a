import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { PAGE, renderPage } from './socket-doc.mjs';

test('docs/socket.md is current', async () => {
  expect(readFileSync(PAGE, 'utf8'), 'run: node scripts/socket-doc.mjs').toBe(await renderPage());
});
