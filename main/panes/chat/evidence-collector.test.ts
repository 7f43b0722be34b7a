import { describe, expect, test } from 'vitest';
import { ALLOW, DENY } from '../../../protocol/choices';
import { MINUTE } from '../../status/test-pane.fixture';
import { PARENT_WAKES_WITHIN_MS } from '../../status/turn';
import { allowed, prompted, refused, statusesOf, TestChat } from './statuses.fixture';

const finished = { type: 'turnEnded', outcome: 'finished' };
const says = (text, id = 'm1') => ({ type: 'text', id, role: 'assistant', text });
const asks = (id, subagent) => ({
  type: 'requestOpened',
  id,
  subagent,
  asking: { kind: 'permission', text: `Run: ${id}`, body: { format: 'command', text: id }, choices: [ALLOW, DENY] },
});
const subagent = { type: 'subagentStarted', id: 'a1', description: 'Look around' };
const server = { type: 'backgroundStarted', id: 'b1', description: 'Dev server', command: 'npm run dev' };
const working = () => new TestChat().hear(prompted());

describe('a turn', () => {
  test('ends in review with its last message, and one alert', () => {
    const pane = working().hear(says('Looking.', 'm0'), says('It **builds**'), says(' now.'), finished);
    expect(pane.shown).toMatchObject({ status: 'review', detail: 'It builds now.', agent: 'claude' });
    expect(pane.alerts).toEqual(['finished']);
  });

  test('goes straight to idle in the pane being looked at', () => {
    const pane = working().tell('watched', { watched: true }).hear(finished);
    expect([pane.statuses, pane.alerts]).toEqual([['working', 'idle'], []]);
  });

  test('is not begun by words outside one', () => {
    expect(statusesOf([{ type: 'session', id: 's' }, { type: 'activity' }, says('Hello'), finished])).toEqual([]);
  });

  test('outlasts a change of session', () => {
    const pane = working().hear({ type: 'session', id: 's1' }, { type: 'session', id: 's2' });
    expect([pane.status, pane.state.session.id]).toEqual(['working', 's2']);
  });

  test('becomes unknown in silence, but not while it streams, and comes back with a word', () => {
    const pane = working()
      .pass(14 * MINUTE)
      .hear(says('.'))
      .pass(14 * MINUTE);
    expect(pane.status).toBe('working');
    expect(pane.pass(2 * MINUTE).status).toBe('unknown');
    expect(pane.tell('dismissed').hear(says('.'), finished).statuses).toEqual([
      ...['working', 'unknown', 'idle', 'working', 'review'],
    ]);
  });

  test('leaves no evidence for each word of a stream', () => {
    const pane = working();
    for (let word = 0; word < 200; word++) pane.pass(1000).hear(says('.'));
    expect(pane.tracker.history).toHaveLength(2);
  });
});

describe('requests', () => {
  test('close one by one, and never go silent', () => {
    const pane = working()
      .hear(asks('ls'), asks('pwd'), allowed('ls'))
      .pass(60 * MINUTE);
    expect(pane.shown).toMatchObject({ status: 'permission', detail: 'Run: pwd', subject: 'pwd' });
    expect(pane.hear(allowed('pwd')).status).toBe('working');
  });

  test('a refusal that ends the turn is idle, and one that the agent answers is not', () => {
    const refusal = [prompted(), asks('ls'), refused('ls'), { type: 'tool', id: 't', state: 'refused' }];
    expect(statusesOf([...refusal, finished]).at(-1)).toBe('idle');
    expect(statusesOf([...refusal, says('Then I will not.'), finished]).at(-1)).toBe('review');
  });

  test("a subagent's outlasts the main thread's end, good or bad", () => {
    for (const end of [finished, { type: 'turnEnded', outcome: 'failed', cause: 'Overloaded' }]) {
      expect(working().hear(subagent, asks('ls', 'a1'), end).status).toBe('permission');
    }
  });
});

describe('subagents and background commands', () => {
  test('a subagent holds the turn, and a command only gives monitoring', () => {
    const pane = working().hear(subagent, server, finished);
    expect([pane.status, pane.alerts]).toEqual(['working', []]);
    pane.hear({ type: 'subagentEnded', id: 'a1' });
    expect([pane.shown.detail, pane.alerts]).toEqual(['Dev server', ['finished']]);
    expect(pane.hear({ type: 'backgroundEnded', id: 'b1' }).statuses).toEqual(['working', 'monitoring', 'review']);
  });

  test('ten minutes without a word release a turn that only subagents hold', () => {
    const pane = working().hear(subagent, says('Started.'), finished);
    expect(
      pane
        .pass(9 * MINUTE)
        .hear({ type: 'activity' })
        .pass(9 * MINUTE).status,
    ).toBe('working');
    expect(pane.pass(MINUTE).shown).toMatchObject({ status: 'review', detail: 'Started.' });
    pane.tell('looked').hear({ type: 'activity' }, { type: 'subagentEnded', id: 'a1' });
    expect([pane.status, pane.alerts]).toEqual(['idle', ['finished']]);
  });

  test('they release neither a turn that has not ended, nor one whose subagent asks', () => {
    expect(
      working()
        .hear(subagent)
        .pass(11 * MINUTE).status,
    ).toBe('working');
    const pane = working()
      .hear(subagent, finished, asks('ls', 'a1'))
      .pass(11 * MINUTE);
    expect(pane.hear(allowed('ls')).pass(MINUTE).status).toBe('working');
  });

  test('all of them go with the agent', () => {
    const pane = working().hear(subagent, server, asks('ls', 'a1'), finished, { type: 'gone', failure: 'It died.' });
    expect(pane.shown).toMatchObject({ status: 'error', detail: 'It died.', monitoring: null });
    expect(pane.tell('looked').status).toBe('idle');
  });
});

describe('a subagent whose result may wake its parent', () => {
  const reported = { type: 'subagentEnded', id: 'a1', wakesParent: true };

  describe.each([
    ['after the turn', [finished, reported]],
    ['just before the end of the turn is reported', [reported, finished]],
  ])('and that ends %s', (_, events) => {
    const waiting = () => working().hear(subagent, says('Started.'), ...events);

    test("gives one result together with the parent's next turn", () => {
      const pane = waiting().pass(PARENT_WAKES_WITHIN_MS - 10);
      pane.hear({ type: 'turnStarted' }).pass(MINUTE).hear(says('All done.', 'm2'), finished);
      expect([pane.statuses, pane.alerts, pane.shown.detail]).toEqual([
        ['working', 'review'],
        ['finished'],
        'All done.',
      ]);
    });

    test('finishes the turn when the wait is over, or at once when the agent says that it is idle', () => {
      for (const pane of [waiting().pass(PARENT_WAKES_WITHIN_MS), waiting().hear({ type: 'idle' })]) {
        expect(pane.shown).toMatchObject({ status: 'review', detail: 'Started.' });
      }
    });

    test('is waited for as long when the clock is set', () => {
      const pane = waiting().tell('clockSet', { ms: MINUTE }).pass(MINUTE);
      expect(pane.status).toBe('working');
      expect(pane.pass(PARENT_WAKES_WITHIN_MS).status).toBe('review');
    });
  });
});

describe('a death between turns', () => {
  const died = { type: 'gone', failure: null, cause: 'It died.' };
  const ended = { type: 'backgroundEnded', id: 'b1' };
  const monitoring = () => working().hear(server, finished).tell('looked').pass(MINUTE);

  test('is a failure under a manual flag, and just after the agent has ended its command', () => {
    const flagged = working().hear(finished).tell('flagSet', { reason: 'CI' }).tell('looked').pass(MINUTE);
    for (const pane of [flagged.hear(died), monitoring().hear(ended, died)]) {
      expect([pane.status, pane.shown.detail, pane.alerts]).toEqual(['error', 'It died.', ['finished', 'failed']]);
    }
  });

  test('is news just after a failure that the user has seen', () => {
    const pane = working().hear(server, { type: 'turnEnded', outcome: 'failed', cause: 'Overloaded' }).tell('looked');
    expect(pane.hear(ended, died).shown).toMatchObject({ status: 'error', detail: 'It died.' });
  });

  test('is harmless once nothing is watched', () => {
    expect(monitoring().hear(ended).pass(MINUTE).hear(died).status).toBe('idle');
  });
});
