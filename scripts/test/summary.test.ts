import { expect, test } from 'vitest';
import { summarize } from './summary.mjs';

const passed = { project: 'unit', name: 'adds', status: 'passed' };
const skipped = (project) => ({ project, name: 'draws', status: 'skipped', reason: 'No vim.' });

test('names what was skipped and why, and ends with the totals', () => {
  expect(summarize([passed, skipped('electron')], { strict: false })).toEqual({
    text: 'Skipped 1 (electron): No vim.\n  [electron] draws\n1 passed, 0 failed, 1 skipped',
    succeeded: true,
  });
});

test('a strict run fails on a skipped Electron test, and on no other skip', () => {
  expect(summarize([passed, skipped('browser')], { strict: true }).succeeded).toBe(true);
  expect(summarize([passed, skipped('electron')], { strict: true })).toEqual({
    text: expect.stringMatching(/draws .*No vim\.\)\n1 passed, 1 failed, 0 skipped$/),
    succeeded: false,
  });
});

test('a run in which no test ran has not succeeded', () => {
  expect(summarize([skipped('core')], { strict: false }).succeeded).toBe(false);
});
