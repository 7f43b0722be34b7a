import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '../../../system/temp.fixture';
import { Driver } from '.';

test('a driver that cannot start says why', async () => {
  const script = path.join(tempFolder(), 'driver.cjs');
  writeFileSync(script, 'console.error("Playwright requires\\nNode.js 20\\n    at start (x.js:1)"); process.exit(1)');
  const driver = new Driver(script, { send() {}, close() {} });
  await expect(driver.run('tab', { type: 'snapshot' }, 1000, new AbortController().signal)).rejects.toThrow(
    /exited \(code 1\): Playwright requires Node.js 20$/,
  );
});
