import { spawn } from 'node:child_process';
import { expect, onTestFinished, test } from 'vitest';
import { initialState } from '../status/state';
import { refOf } from '../system/processes';
import { restamp, UNSTAMPED } from './stamp';

const idle = { ...initialState(0), agent: 'codex' };
const working = { ...idle, turn: { prompts: 1, ending: null } };

function child(options) {
  const { pid } = spawn('sleep', ['60'], { stdio: 'ignore', ...options });
  onTestFinished(() => void process.kill(pid));
  return refOf(pid);
}

test('the number grows even when the clock goes back, and not when a silence is dismissed', () => {
  const begun = restamp(UNSTAMPED, working, null, 5000);
  const silent = restamp(begun, { ...working, silent: true }, null, 1000);
  expect([begun.seq, silent.seq, restamp(silent, idle, null, 9000).seq]).toEqual([5000, 5001, 5001]);
});

test("a launcher and its child are one occupant, and another job's process is not", () => {
  const launched = restamp(UNSTAMPED, idle, refOf(process.pid));
  const hooked = restamp(launched, idle, child());
  expect(hooked.occupant.id).toBe(launched.occupant.id);
  const replaced = restamp(hooked, idle, child({ detached: true }));
  expect(replaced.occupant.id).not.toBe(launched.occupant.id);
  expect(replaced.seq).toBe(0);
});
