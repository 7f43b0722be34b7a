import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { branchNameFor } from './branch-name';

test.each([
  ['Fix the login page!', 'fix-login-page'],
  ["Please don't let users see other users' drafts", 'dont-let-users-see-other'],
  ['--force a rebuild of ../../x.lock', 'force-rebuild-of-x-lock'],
  ['Résumé: исправь вход', 'résumé-исправь-вход'],
  ['ログイン画面を直して', 'ログイン画面を直して'],
  ['लॉगिन ठीक करो', 'लॉगिन-ठीक-करो'],
  ['🎉🚀 1️⃣', '1⃣'],
  ['🎉🚀❤️', 'task'],
  ['Fix the flaky checkout test and add one more', 'fix-flaky-checkout-test'],
  ['Fix sign in', 'fix-sign-in'],
  ['HEAD', 'task'],
  ['𠮷'.repeat(100_000), '𠮷'.repeat(40)],
])('prompt %# gives a name that git accepts', (prompt, name) => {
  expect(branchNameFor(prompt)).toBe(name);
  expect(execFileSync('git', ['check-ref-format', '--branch', name], { encoding: 'utf8' }).trim()).toBe(name);
});
