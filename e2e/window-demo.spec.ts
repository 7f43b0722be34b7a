// A visitor follows the manual through the demo.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { test } from './demo.fixture';
import { followFirstTask, keepAnAttempt, resolveTheConflict } from './demo-tour.fixture';
import { expect } from './harness';

test('the demo’s tasks reach their merges, without the visitor’s gh or git settings @browser @full', async ({
  codemux,
  startDemo,
  chromiumBrowser,
}) => {
  test.setTimeout(300_000);
  const used = path.join(codemux.home, 'used');
  const tripwire = codemux.write('bin/gh', `#!/bin/sh\ntouch ${used}\n`, 0o755);
  codemux.env.PATH = `${path.dirname(tripwire)}${path.delimiter}${codemux.env.PATH}`;
  codemux.write('.gitconfig', `[commit]\ngpgSign = true\n[gpg]\nprogram = ${tripwire}\n`);
  const demo = await startDemo('--browser').ready();
  const page = await chromiumBrowser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(demo.url);
  await demo.everyStatus();
  await expect(page.getByRole('button', { name: '1 comment' })).toBeVisible();

  await followFirstTask(page);
  await keepAnAttempt(page);
  await resolveTheConflict(page);
  const git = (folder, ...args) => codemux.git(path.join(demo.home, '..', folder), ...args);
  expect(git('.github/storefront.git', 'show', 'main:src/cart/discount.js')).toContain('Math.min');
  expect(git('.github/storefront.git', 'show', 'main:test/total.test.js')).toContain('every item counts');
  expect(git('code/blog', 'show', 'main:src/slug.js')).toContain('normalize');
  expect(git('code/api', 'show', 'HEAD:main.go')).toContain('":3000", limited(');
  expect(existsSync(used)).toBe(false);
  await page.close();
});
