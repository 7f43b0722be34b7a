import { expect, test } from 'vitest';
import { limitLine } from '../../protocol/usage-limit';
import { claudeLimits } from '../agents/claude/limits';
import { codexLimits } from '../agents/codex/limits';
import { entryFrom } from './entry';
import { MINUTE, working } from './test-pane.fixture';

const MESSAGE = "You've hit your 5-hour limit · resets 4:10pm (UTC)";
const RESET = 1_000_000 + 60 * MINUTE;

const failWith = (pane, message) => pane.hook('StopFailure', { error: 'rate_limit', last_assistant_message: message });
const atLimit = () => failWith(working(), MESSAGE).tell('limitReported', { limit: { resetsAt: RESET } });
const chosen = () => atLimit().tell('continuationSet', { continuation: 'chosen' });

test('a limit is a failure that outlasts a look and a restart, until it resets', () => {
  const pane = atLimit();
  expect(entryFrom(pane.state, 'key')).toMatchObject({ status: 'error', limit: { resets_at: RESET / 1000 } });
  expect(pane.tell('looked').restart().shown).toMatchObject({ status: 'idle', limit: { resets_at: RESET } });
  expect(pane.pass(60 * MINUTE).tell('limitReset').shown.limit).toBeUndefined();
});

test('a busy server is no limit, and a limit without a time gets none', () => {
  const busy = failWith(working(), 'API Error: Server is temporarily limiting requests (not your usage limit)');
  expect(busy.shown).toMatchObject({ status: 'error', limit: undefined });
  expect(failWith(working(), MESSAGE).shown.limit).toMatchObject({ resets_at: null });
});

test('a later event without the time keeps the time and the choice, and another time drops the choice', () => {
  const pane = failWith(chosen(), MESSAGE);
  expect(pane.shown.limit).toMatchObject({ resets_at: RESET, continued_by: 'codemux' });
  expect(pane.tell('limitReported', { limit: { resetsAt: RESET + MINUTE } }).shown.limit.continued_by).toBeNull();
});

test("the next turn drops the choice, and so does the agent's own continuing", () => {
  expect(failWith(chosen().prompt(), MESSAGE).shown.limit.continued_by).toBeNull();
  const fired = chosen().hook('Notification', { notification_type: 'quota_auto_resume_fired' });
  expect(fired.shown.limit.continued_by).toBeNull();
});

test.each(['stale', 'disabled'])('after quota_auto_resume_%s the agent no longer counts as waiting', (type) => {
  const pane = atLimit().tell('limitReported', { limit: { resetsAt: RESET, agentContinues: true } });
  expect(pane.shown.limit.continued_by).toBe('agent');
  expect(
    pane.hook('Notification', { notification_type: `quota_auto_resume_${type}` }).shown.limit.continued_by,
  ).toBeNull();
});

test('the menu at a limit is part of the failure, but a permission is still a request', () => {
  const pane = working().report('working').report('error', { msg: MESSAGE });
  pane.report('working').report('blocked', { msg: 'dialog open' });
  expect([pane.status, pane.alerts]).toEqual(['error', ['failed']]);
  expect(pane.tell('looked').pass(MINUTE).report('error', { msg: MESSAGE }).status).toBe('idle');
  expect(pane.report('blocked', { kind: 'permission', msg: 'Run it?' }).status).toBe('permission');
});

test('an attempt that a limit refuses ends the turn only if the next one is far off', () => {
  const refused = (pane, ms) =>
    pane.tell('attemptFailed', { cause: 'Limit', limit: { resetsAt: pane.now + ms, agentContinues: true } });
  expect(refused(working(), 8000).shown).toMatchObject({ status: 'working', limit: undefined });
  const pane = refused(working(), 60 * MINUTE);
  expect(pane.shown).toMatchObject({ status: 'error', limit: { continued_by: 'agent' } });
  expect(pane.tell('turnAborted').shown).toMatchObject({ status: 'error', limit: { continued_by: null } });
});

const limitIn = (source, ...lines) => lines.reduce(source.readLine, { limit: null }).limit;

test("Claude's transcript gives the time, and whether Claude waits for it", () => {
  const refusal = (resetsAt) => ({
    type: 'assistant',
    isApiErrorMessage: true,
    apiError: 'usage_limit_reached',
    quotaLimits: { status: 'rejected', resetsAt },
  });
  const waits = { type: 'system', content: 'Usage limit reached · set to continue automatically at 1:17pm' };
  expect(limitIn(claudeLimits, refusal(1798723031), waits)).toEqual({ resetsAt: 1798723031000, agentContinues: true });
  const chosenInMenu = '<local-command-stdout>Claude Code will continue automatically at 1:17pm.';
  const typed = (content) => limitIn(claudeLimits, refusal(1798723031), { type: 'user', message: { content } });
  expect(typed(chosenInMenu).agentContinues).toBe(true);
  expect(typed('It will continue automatically').agentContinues).toBeUndefined();
  expect(limitIn(claudeLimits, refusal(1e300))).toEqual({ resetsAt: null });
  expect(limitIn(claudeLimits, { ...refusal(1798723031), isSidechain: true })).toBeNull();
  expect(limitIn(claudeLimits, refusal(1798723031), { type: 'assistant' }, waits)).toBeNull();
});

test("Codex's rollout gives the latest reset among the windows that are full in this turn", () => {
  const event = (type, fields = {}) => ({ type: 'event_msg', payload: { type, ...fields } });
  const windows = (first, second) =>
    event('token_count', {
      rate_limits: {
        primary: { used_percent: first, resets_at: 1798726037 },
        secondary: { used_percent: second, resets_at: 1798985237 },
      },
    });
  const failed = event('task_complete', { error: { codex_error_info: 'usage_limit_exceeded' } });
  expect(limitIn(codexLimits, windows(100, 40), failed)).toEqual({ resetsAt: 1798726037000 });
  expect(limitIn(codexLimits, windows(100, 100), failed)).toEqual({ resetsAt: 1798985237000 });
  expect(limitIn(codexLimits, windows(99, 40), failed)).toEqual({ resetsAt: null });
  expect(limitIn(codexLimits, windows(100, 40), event('task_started'), failed)).toEqual({ resetsAt: null });
  expect(limitIn(codexLimits, windows(100, 40), event('task_complete'))).toBeNull();
});

test('the line has the local time, and the day unless that is today', () => {
  const now = new Date(2027, 0, 4, 12).getTime();
  const on = (day, has_reset = false) =>
    limitLine({ resets_at: new Date(2027, 0, day, 16, 10).getTime(), has_reset }, now);
  expect([on(4), on(5), on(11), on(3, true)]).toEqual([
    'Limit · resets 16:10',
    'Limit · resets Tue 16:10',
    'Limit · resets Jan 11 16:10',
    'Limit · was reset Jan 3 16:10',
  ]);
  expect(limitLine({ resets_at: null, has_reset: false })).toBe('Limit');
});
