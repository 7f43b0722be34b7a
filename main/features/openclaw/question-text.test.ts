import { expect, test } from 'vitest';
import { questionText } from '../../../hooks/plugins/openclaw/questions.js';
import { ALLOW, DENY } from '../../../protocol/choices';

test("OpenClaw's message says who asks, where and why, and what Allow grants", () => {
  const origin = { subagent: 'Explore', cwd: '/code/shop', branch: 'fix-login' };
  const choices = [{ ...ALLOW, detail: 'It may leave its sandbox' }, DENY];
  const asking = { kind: 'permission', text: 'Run: make', reason: 'To build', runs_in: '/code/lib', choices };
  const text = questionText({ id: 'q1', ...origin, ...asking });
  expect(text).toContain('Subagent `Explore` in `/code/shop` on `fix-login`');
  expect(text).toContain('Runs in: /code/lib\nWhy: To build\nallow: Allow (It may leave its sandbox)');
});
