import { spawn } from 'node:child_process';
import { expect, onTestFinished, test } from 'vitest';
import { initialState } from '../status/state';
import { refOf } from '../system/processes';
import { FIRST_REVISION, nextRevision } from './revision';

const idle = { ...initialState(0), agent: 'codex' };
const working = { ...idle, turn: { prompts: 1, ending: null } };

function child(options) {
  const { pid } = spawn('sleep', ['60'], { stdio: 'ignore', ...options });
  onTestFinished(() => void process.kill(pid));
  return refOf(pid);
}

test('the number grows even when the clock goes back, and not when a silence is dismissed', () => {
  const begun = nextRevision(FIRST_REVISION, working, null, 5000);
  const silent = nextRevision(begun, { ...working, silent: true }, null, 1000);
  expect([begun.seq, silent.seq, nextRevision(silent, idle, null, 9000).seq]).toEqual([5000, 5001, 5001]);
});

test("a launcher and its child are one occupant, and another job's process is not", () => {
  const launched = nextRevision(FIRST_REVISION, idle, refOf(process.pid));
  const hooked = nextRevision(launched, idle, child());
  expect(hooked.occupant.id).toBe(launched.occupant.id);
  const replaced = nextRevision(hooked, idle, child({ detached: true }));
  expect(replaced.occupant.id).not.toBe(launched.occupant.id);
  expect(replaced.seq).toBe(0);
});
