// A chat's agent outlives the app. The app is killed here at every point between two writes.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { PARENT_WAKES_WITHIN_MS } from '../../status/turn';
import { asks, emit, finished, open, settled, useFakeClock } from './chat.fixture';
import { runs, startEvents } from './scripted-driver.fixture';

vi.mock('../../agents/chat-drivers', () => import('./scripted-driver.fixture'));
useFakeClock();

const HOUR = 60 * 60_000;
const session = { type: 'session', id: 's1' };
const word = (text, id = 'm') => ({ type: 'text', id, role: 'assistant', text });
const server = { type: 'backgroundStarted', id: 'job', description: 'dev server', command: 'npm start' };
const pass = (ms) => vi.advanceTimersByTimeAsync(ms);
const shown = ({ chat }) => chat.snapshot().items.map(({ id, ...item }) => item);
const texts = (app) => shown(app).map(({ text }) => text);

async function kill(app) {
  app.kill();
  await settled();
  await settled();
}

/** Without a keeper, this is the start after a reboot. */
async function reopen({ folder }, keeper) {
  const app = open(folder, keeper);
  await app.restored;
  return app;
}

async function restart(app) {
  await kill(app);
  return reopen(app, app.keeper);
}

describe('a kill between any two writes', () => {
  /** Kills the app just after its `fatalWrite`th write, counted from the agent's first event. */
  async function converse(fatalWrite) {
    runs.length = 0;
    vi.setSystemTime(1e12);
    let app = open();
    await app.submit('one');
    await app.submit('two');
    let [writes, isDead] = [0, false];
    const { chat, pane, questions, kill } = app;
    const writers = [chat.store.file, pane.store, questions.saved.store].map((store) => [store, 'keep']);
    for (const [object, method] of [...writers, [chat.transcript.file, 'append']]) {
      const write = object[method].bind(object);
      object[method] = (content) => {
        const outcome = write(content);
        if (++writes === fatalWrite) {
          isDead = true;
          kill();
        }
        return outcome;
      };
    }
    const steps = [
      () => emit(session, { type: 'options', can_steer: true }, word('Let me ')),
      () => emit(word('look.'), { type: 'notice', text: 'A notice.' }, { type: 'tool', id: 't', subject: 'ls' }),
      () => app.steer('Be brief.'),
      () => emit(asks()),
      () => app.questions.answer(app.questions.all()[0].id, { choices: ['allow'], text: null }),
      () => emit({ type: 'toolOutput', id: 't', text: 'a\n' }),
      () => emit({ type: 'toolOutput', id: 't', text: 'b\n' }, { type: 'tool', id: 't', state: 'done' }, server),
      () => emit(finished),
      () => emit(word('Done.', 'n'), finished),
    ];
    for (const step of steps) {
      await step();
      await pass(600);
      if (isDead) app = await restart(app);
      isDead = false;
    }
    const { status, detail, monitoring } = app.pane.view().status;
    // A follow-up waits for the app, so its time may differ.
    const items = shown(app).map((item) => (item.type === 'user' ? { ...item, at: 0 } : item));
    const answers = runs[0].answer.mock.calls;
    const steers = runs[0].steer.mock.calls.length;
    return {
      writes,
      outcome: { items, status, detail, monitoring, sent: app.sent(), answers, steers, runs: runs.length },
    };
  }

  test.each([
    ['at some writes', 13],
    ['at each write @full', 1],
  ])(
    'leaves the transcript, the status and what the agent is told as they would have been, %s',
    async (_, stride) => {
      const undisturbed = await converse(Infinity);
      expect(undisturbed.outcome).toMatchObject({
        status: 'monitoring',
        sent: ['one', 'two'],
        answers: [['r', {}]],
        steers: 1,
      });
      expect(undisturbed.writes).toBeGreaterThan(20);
      for (let write = 1; write <= undisturbed.writes; write += stride)
        expect((await converse(write)).outcome, `after write ${write}`).toEqual(undisturbed.outcome);
    },
    120_000,
  );
});

test('an open question keeps its id, and one that was withdrawn meanwhile is closed', async () => {
  const before = open();
  await before.submit('one');
  await emit(asks(), { ...asks('Run: pwd'), id: 'other' });
  const [question] = before.questions.all();
  await kill(before);
  await emit({ type: 'requestWithdrawn', id: 'other' });
  const app = await reopen(before, before.keeper);
  expect([app.status(), app.questions.all()]).toEqual(['permission', [question]]);
  expect(shown(app)).toMatchObject([{}, { question_id: question.id }, { outcome: 'Not answered' }]);
});

test('what happened while the app was away has its own time, and raises its alert', async () => {
  const before = open();
  await before.submit('one');
  await kill(before);
  await pass(5000);
  const at = Date.now();
  await emit(word('Done.'), { type: 'turnEnding', outcome: 'finished' });
  await pass(60_000);
  const { pane, last, chat } = await reopen(before, before.keeper);
  expect(last()).toMatchObject({ text: 'Done.', at });
  expect(pane.state).toMatchObject({ alert: 'finished', result: { at: at + PARENT_WAKES_WITHIN_MS } });
  expect([pane.aroseWhileAway(at), chat.busy, runs[0].context.isInTurn()]).toEqual([true, false, false]);
});

test('a follow-up is not taken for the prompt of a turn that the agent began while the app was away', async () => {
  const before = open();
  for (const text of ['one', 'two']) await before.submit(text);
  await kill(before);
  await emit(finished, { type: 'turnStarted' }, word('The job ended.'), finished);
  const app = await reopen(before, before.keeper);
  expect([texts(app), app.sent(), app.status()]).toEqual([['one', 'The job ended.', 'two'], ['one', 'two'], 'working']);
});

test("a noisy command's output is the same as if the app had seen all of it", async () => {
  async function outputWith(isAway) {
    let app = open();
    await app.submit('one');
    const print = async (from) => {
      for (let part = from; part < from + 30; part++)
        await emit({ type: 'toolOutput', id: 't', text: `${part} `.repeat(3000) });
    };
    await emit({ type: 'tool', id: 't' });
    await print(0);
    await pass(600);
    if (isAway) await kill(app);
    await print(30);
    if (isAway) app = await reopen(app, app.keeper);
    return app.last().output;
  }
  expect(await outputWith(true)).toBe(await outputWith(false));
});

test('an interrupt that the agent ignores still ends it', async () => {
  const before = open();
  await before.submit('one');
  before.chat.conversation.interrupt();
  const app = await restart(before);
  await pass(6000);
  expect([app.status(), app.last().text]).toEqual(['idle', expect.stringContaining('did not stop')]);
});

describe('when the keeper is gone', () => {
  test('a turn that it saw finish is whole, and the follow-up waits for the user', async () => {
    const before = open();
    for (const text of ['one', 'two']) await before.submit(text);
    await kill(before);
    await emit(word('Done.'), finished);
    const app = await reopen(before);
    expect([texts(app), app.status(), app.chat.state().queue]).toMatchObject([
      ['one', 'Done.'],
      'review',
      [{ held: true }],
    ]);
    await expect.poll(() => existsSync(path.join(app.folder, 't/backlog.json'))).toBe(false);
  });

  test('a turn that it was told to end has its text so far, and can be retried', async () => {
    const before = open();
    await before.submit('one');
    await kill(before);
    await emit(word('Half'));
    await before.keeper.end({ save: true });
    const app = await reopen(before);
    expect(texts(app)).toEqual(['one', 'Half', expect.stringContaining('cut off')]);
    expect([app.status(), app.chat.state().can_retry]).toEqual(['error', true]);
  });

  test('a turn that was running has its text up to the last second', async () => {
    const before = open();
    await before.submit('one');
    await kill(before);
    for (const text of ['One, ', 'two, ', 'three']) {
      await emit(word(text));
      await pass(1000);
    }
    expect(texts(await reopen(before))).toEqual(['one', 'One, two, three', expect.stringContaining('cut off')]);
  });

  test('the reason why the agent died is kept', async () => {
    const before = open();
    await before.submit('one');
    await kill(before);
    await emit({ type: 'broken', cause: 'It died.' });
    await expect.poll(() => before.keeper.isUnneeded).toBe(true);
    expect((await reopen(before)).pane.view().status).toMatchObject({ status: 'error', detail: 'It died.' });
  });
});

test('the backlog file goes once the app has saved what is in it', async () => {
  const before = open();
  await before.submit('one');
  await kill(before);
  await emit(word('Done.'), finished);
  const isThere = () => existsSync(path.join(before.folder, 't/backlog.json'));
  expect(isThere()).toBe(true);
  await reopen(before, before.keeper);
  expect(isThere()).toBe(false);
});

test('a chat whose file was put back from an older copy says that its turn was cut off', async () => {
  const before = open();
  await before.submit('one');
  const file = path.join(before.folder, 't/chat.json');
  const older = readFileSync(file);
  await emit(word('Half'));
  await pass(600);
  await kill(before);
  writeFileSync(file, older);
  expect(texts(await reopen(before, before.keeper))).toEqual(['one', 'Half', expect.stringContaining('cut off')]);
  await expect.poll(() => runs[0].close).toHaveBeenCalled();
});

test('a turn that could not be saved comes back from the keeper, and the next prompt is sent', async () => {
  const before = open();
  await before.submit('one');
  await emit(finished);
  before.chat.store.file.keep = () => false;
  await before.submit('two');
  await emit(word('Done.'), finished);
  const app = await restart(before);
  await app.submit('three');
  expect([texts(app), app.sent()]).toEqual([
    ['one', 'Done.', 'three'],
    ['one', 'two', 'three'],
  ]);
});

describe('an idle agent', () => {
  test('is ended without a word, and the next prompt resumes its session', async () => {
    const app = open();
    await app.submit('one');
    await emit(session, word('Done.'), finished);
    await pass(HOUR);
    expect(runs[0].close).toHaveBeenCalled();
    expect([app.status(), texts(app)]).toEqual(['review', ['one', 'Done.']]);
    await expect.poll(() => app.keeper.isUnneeded).toBe(true);
    await app.submit('two');
    expect(runs.map(({ context }) => context.resume)).toEqual([null, 's1']);
  });

  test.each([
    ['a failure', () => emit({ type: 'turnEnded', outcome: 'failed', cause: 'Overloaded' })],
    [
      'a usage limit',
      () => emit({ type: 'turnEnded', outcome: 'failed', cause: 'Limit', limit: { resetsAt: Date.now() + 5 * HOUR } }),
    ],
  ])('leaves %s as it was, with Retry', async (_, fail) => {
    const app = open();
    await app.submit('one');
    await emit(session);
    await fail();
    const before = [app.pane.view().status, app.chat.state()];
    await pass(HOUR);
    expect([app.chat.conversation.agentRun, app.pane.view().status, app.chat.state()]).toEqual([null, ...before]);
  });

  test('that is ended just as a prompt is sent is started again for it', async () => {
    const app = open();
    await app.submit('one');
    await emit(session, finished);
    vi.advanceTimersByTime(HOUR);
    await app.submit('two');
    await expect.poll(() => runs[1]?.prompt.mock.calls.length).toBe(1);
    expect([app.sent(), app.status()]).toEqual([['one', 'two'], 'working']);
  });

  test('that has exited still offers to trust its folder, and has offered it once', async () => {
    const asking = { ...asks('Trust?').asking, body: { format: 'text', text: 'A hook' } };
    startEvents.push({ type: 'notice', text: 'Not trusted.', trust: { folder: '/shop', asking: () => asking } });
    const app = open();
    await app.submit('one');
    await emit(session, finished);
    await pass(HOUR);
    expect([app.chat.conversation.agentRun, app.chat.state().can_trust]).toEqual([null, true]);
    expect(await app.chat.askForTrust()).toMatchObject({ body: { text: 'A hook' } });
    expect(texts(app)).toEqual(['one', 'Not trusted.']);
  });

  test.each([
    ['it would forget what the user has allowed', [session, { type: 'grantedForSession' }]],
    ['a background command runs', [session, server]],
    ['a subagent works', [session, { type: 'subagentStarted', id: 'a', description: 'Look' }]],
    ['it has a prompt scheduled', [session, { type: 'scheduled', hasPrompts: true }]],
    ['its session cannot be resumed', [{ ...session, endsWithProcess: true }]],
  ])('is kept while %s', async (_, events) => {
    await open().submit('one');
    await emit(...events, finished);
    await pass(3 * HOUR);
    expect(runs[0].close).not.toHaveBeenCalled();
  });
});
