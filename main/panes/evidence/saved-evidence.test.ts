import { expect, test } from 'vitest';
import { continued } from '../../status/live';
import { RECORDINGS } from '../../status/recordings.fixture';
import { restore, save, savedStateSchema } from '../../status/saved';
import { MINUTE, TestPane, working } from '../../status/test-pane.fixture';
import { savedEvidenceOf, savedEvidenceSchema } from './saved-evidence';

const asJson = (value) => JSON.parse(JSON.stringify(value));

/** These concern only the running app: what a window shows, the keeper's health, and the check of the hooks' files. */
const comparable = ({ watched, stall, monitoringEndedAt, hearing: { hookFault, ...hearing }, ...rest }) =>
  asJson({ ...rest, hearing });

test.each([...new Set(RECORDINGS.map(({ agent }) => agent))])(
  'after each recorded hook of %s, saving and loading gives the same state',
  (name) => {
    for (const { agent, lines } of RECORDINGS.filter(({ agent }) => agent === name)) {
      const pane = new TestPane(agent);
      for (const { payload, event, env } of lines.filter(({ kind }) => kind === 'hook')) {
        const { state, now } = pane.send(payload, { event, env });
        const { evidence, progress } = asJson(savedEvidenceOf(pane.tracker.evidence));
        const base = restore(savedStateSchema.parse(asJson(save(state))), now);
        const loaded = continued(base, savedEvidenceSchema.parse(evidence).state, progress.heardAt, now);
        expect(comparable(loaded)).toEqual(comparable(state));
      }
    }
  },
);

test('catching up applies deadlines at their own times, but not the time-to-live, as the machine may have slept', () => {
  const asking = working().hook('PermissionRequest', { tool_name: 'Bash', tool_input: { command: 'make' } });
  asking.tracker.passTime(asking.now + 60 * MINUTE);
  expect(asking.tracker.history.at(-1)).toMatchObject({ alert: 'needs_you', at: asking.now + 3000 });

  const quiet = working();
  quiet.tracker.passTime(quiet.now + 60 * MINUTE);
  expect(quiet.status).toBe('working');
});

test('a prompt on which OpenCode has not begun work is saved only as a title, and still begins its turn', () => {
  const prompt = `Deploy it. ${'Then check the logs. '.repeat(20)}The password is hunter2.`;
  const event = (type, data) => ({ type, data: { sessionID: 'A', ...data } });
  const enqueued = event('session.inbox.enqueued', { item: { type: 'user', payload: { text: prompt } } });
  const [live, restarted] = [new TestPane('opencode').send(enqueued), new TestPane('opencode')];
  const { evidence } = asJson(savedEvidenceOf(live.tracker.evidence));
  expect(JSON.stringify(evidence)).not.toContain('hunter2');

  restarted.tracker.update({ adapterStates: evidence.adapterStates });
  const [started, startedLater] = [live, restarted].map(
    (pane) => pane.send(event('session.execution.started')).translation.signals[0],
  );
  expect(started).toMatchObject({ type: 'turnStarted', text: prompt });
  expect(startedLater).toEqual({ type: 'turnStarted', prompt: started.prompt });
});
