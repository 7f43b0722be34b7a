import { expect, test } from 'vitest';
import { save } from '../../status/saved';
import { MINUTE, working } from '../../status/test-pane.fixture';
import { savedEvidenceOf } from '../evidence/saved-evidence';
import { Restart } from './restart';

const GAPS = {
  'a restart without kept events': ({ tracker }) => new Restart(tracker, null).finish(),
  'a full journal': ({ tracker }) => tracker.dispatch(Date.now(), '', { type: 'eventsMissed' }),
};

test.each(Object.keys(GAPS))('after %s, Codemux does not continue where the agent may have done so', (gap) => {
  const continuationAfterGap = (limit) => {
    const pane = working().tell('turnFailed', { cause: 'Limit', limit });
    GAPS[gap](pane.tell('continuationSet', { continuation: 'chosen' }));
    return pane.state.result.limit.continuation;
  };
  const [past, future] = [Date.now() - MINUTE, Date.now() + MINUTE];
  expect(continuationAfterGap({ resetsAt: past, agentContinues: true })).toBeNull();
  expect(continuationAfterGap({ resetsAt: future, agentContinues: true })).toBe('chosen');
  expect(continuationAfterGap({ resetsAt: past, agentContinues: false })).toBe('chosen');
});

test('a result that comes between the kept events and the start of the features is new to them too', () => {
  const { tracker, state } = working();
  const restart = new Restart(tracker, { state: save(state), process: {}, ...savedEvidenceOf(tracker.evidence) });
  restart.begin({ reports: { serial: 0 } }, true);
  restart.finish();
  expect([state.shown.since, Date.now() + 100].map((at) => restart.aroseWhileAway(at))).toEqual([false, true]);
});
