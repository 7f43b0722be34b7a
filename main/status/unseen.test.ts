// What becomes of a result that the user has not seen: beneath Monitoring, after Stop, and when marked as unread.
import { describe, expect, test } from 'vitest';
import { isTurnCausedByStop } from './after-stop';
import { restore, save } from './saved';
import { bash, MINUTE, SECOND, task, working } from './test-pane.fixture';

const monitoring = () =>
  working().hook('Stop', { last_assistant_message: 'Migrated.', background_tasks: [task('shell')] });
const notified = (pane) => pane.prompt('<task-notification>\n…');
const remark = { last_assistant_message: 'The job has failed.', background_tasks: [] };

test('a result beneath Monitoring is unseen, with its words, until a look', () => {
  const pane = monitoring();
  expect(pane.shown).toMatchObject({ status: 'monitoring', unseen: true, last_words: 'Migrated.' });
  expect(pane.tell('looked').shown).toMatchObject({ status: 'monitoring', unseen: false });
});

describe('the turn that Stop causes', () => {
  const ORDERS = {
    'hooks alone': (pane) => notified(pane).hook('Stop', remark),
    'hooks before reports': (pane) => notified(pane).report('working').hook('Stop', remark).report('done'),
    'reports before hooks': (pane) => notified(pane.report('working')).report('done').hook('Stop', remark),
    'a turn for each task': (pane) => notified(notified(pane).pass(MINUTE).hook('Stop', remark)).hook('Stop', remark),
  };

  test.each(Object.keys(ORDERS))('leaves the earlier result as it was, with %s', (order) => {
    const unseen = ORDERS[order](monitoring().pass(MINUTE).tell('monitorsStopped'));
    expect([unseen.status, unseen.shown.detail, unseen.alerts]).toEqual(['review', 'Migrated.', ['finished']]);
    const seen = ORDERS[order](monitoring().tell('looked').pass(MINUTE).tell('monitorsStopped'));
    expect([seen.status, seen.shown.detail, seen.alerts]).toEqual(['idle', 'Migrated.', ['finished']]);
  });

  test('keeps that result and its alert while it runs, through a restart too, and a look sees it', () => {
    const pane = notified(monitoring().tell('monitorsStopped'));
    expect([pane.status, pane.shown.unseen, pane.state.alert]).toEqual(['working', true, 'finished']);
    expect(notified(monitoring().tell('monitorsStopped')).restart().hook('Stop', remark).shown.detail).toBe(
      'Migrated.',
    );
    expect(pane.tell('looked').hook('Stop', remark).status).toBe('idle');
  });

  test('is an ordinary turn once it needs the user, or the user has prompted', () => {
    const stopped = () => notified(monitoring().tell('looked').tell('monitorsStopped'));
    const asking = stopped().hook('PermissionRequest', bash('npm run dev'));
    expect(isTurnCausedByStop(asking.state), 'a rule may yet answer').toBe(true);
    asking.pass(4 * SECOND).hook('PostToolUse', bash('npm run dev'));
    expect(asking.hook('Stop', remark).alerts).toEqual(['finished', 'needs_you', 'finished']);
    expect(stopped().prompt().hook('Stop').alerts).toEqual(['finished', 'finished']);
  });

  test('shows a failure, without an alert', () => {
    const pane = notified(monitoring().tell('looked').tell('monitorsStopped')).hook('StopFailure');
    expect([pane.status, pane.alerts]).toEqual(['error', ['finished']]);
  });

  test('is not the turn in which Stop was pressed, nor one that begins much later', () => {
    const pane = monitoring().prompt().tell('monitorsStopped').pass(MINUTE);
    notified(pane.hook('Stop', { last_assistant_message: 'Tested.' })).hook('Stop', remark);
    expect([pane.shown.detail, pane.alerts]).toEqual(['Tested.', ['finished', 'finished']]);
    expect(notified(pane.pass(MINUTE)).hook('Stop', remark).alerts).toHaveLength(3);
  });
});

describe('a mark as unread', () => {
  const marked = () => working().tell('watched', { watched: true }).hook('Stop').tell('markedUnread');

  test('outlasts focus, a restart, keys, a new session and whole turns, and raises no alert', () => {
    const pane = marked().tell('returned').restart().tell('watched', { watched: true }).tell('returned');
    pane.type('\r').hook('SessionStart', { source: 'clear' });
    expect(pane.status).toBe('review');
    expect(pane.prompt().hook('Stop').status).toBe('review');
    expect(pane.tell('watched', { watched: false }).prompt().hook('Interrupt').status).toBe('review');
    expect(pane.alerts).toEqual([]);
    expect(pane.tell('looked').status).toBe('idle');
  });

  test('is kept from the first release, which stored it in the result', () => {
    const { markedUnread, result, ...rest } = save(marked().state);
    const stored = { ...rest, result: { ...result, seen: false, marked: true } };
    expect(restore(stored, result.at + 1)).toMatchObject({ markedUnread: true, shown: { status: 'review' } });
  });
});
