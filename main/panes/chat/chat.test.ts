// A real chat pane, with a driver that the test speaks for and a clock that it moves.
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { PARENT_WAKES_WITHIN_MS } from '../../status/turn';
import { asks, finished, open, useFakeClock } from './chat.fixture';
import { runs } from './scripted-driver.fixture';

vi.mock('../../agents/chat-drivers', () => import('./scripted-driver.fixture'));
useFakeClock();

const interrupted = { type: 'turnEnded', outcome: 'interrupted' };
const PNG = Buffer.from('89504e470d0a1a0a00000000', 'hex').toString('base64');

describe('follow-ups', () => {
  test('go one by one, with one alert at the very end', async () => {
    const { pane, submit, emit, sent } = open();
    for (const text of ['one', 'two', 'three']) await submit(text);
    expect(sent()).toEqual(['one']);
    for (let turn = 0; turn < 3; turn++) await emit(finished);
    expect(sent()).toEqual(['one', 'two', 'three']);
    expect(pane.tracker.history.flatMap(({ alert }) => alert ?? [])).toEqual(['finished']);
  });

  test('are held after a failure, even past a later turn, until the user sends them', async () => {
    const { chat, submit, emit, sent } = open();
    for (const text of ['one', 'two']) await submit(text);
    await emit({ type: 'turnEnded', outcome: 'failed', cause: 'Overloaded' });
    expect(chat.state()).toMatchObject({ can_retry: true, queue: [{ text: 'two', held: true }] });
    chat.retry();
    chat.retry();
    await emit();
    await emit(finished);
    expect([sent(), chat.state().can_retry]).toEqual([['one', 'one'], false]);
    chat.sendQueued(chat.state().queue[0].id);
    await emit();
    expect([sent().at(-1), chat.state().queue]).toEqual(['two', []]);
  });

  test('an interrupt holds those before it, and not one that is written after it', async () => {
    const { chat, submit, emit, sent } = open();
    for (const text of ['one', 'two']) await submit(text);
    chat.conversation.interrupt();
    await submit('instead');
    await emit(interrupted);
    expect([sent(), chat.state().queue]).toMatchObject([['one', 'instead'], [{ text: 'two', held: true }]]);
  });
});

describe('a steering prompt', () => {
  async function inTurn() {
    const opened = open();
    await opened.submit('one');
    await opened.emit({ type: 'options', can_steer: true });
    return opened;
  }

  test('joins the turn, unless it is a command or the agent refuses it', async () => {
    const { chat, steer } = await inTurn();
    await steer('two');
    await steer('/review');
    runs[0].steer.mockRejectedValueOnce(new Error('Gone'));
    await steer('three');
    expect(chat.snapshot().items.map(({ text }) => text)).toEqual(['one', 'two']);
    expect(chat.state().queue).toMatchObject([{ text: '/review' }, { text: 'three' }]);
  });

  test('that comes too late starts the next turn, once', async () => {
    const { chat, submit, emit, sent } = await inTurn();
    await submit('two');
    runs[0].steer.mockImplementationOnce(() => emit(finished).then(() => false));
    chat.sendQueued(chat.state().queue[0].id, true);
    await emit();
    await emit();
    expect([sent(), chat.state().queue]).toEqual([['one', 'two'], []]);
  });

  test('that the agent has not taken when it dies waits in the queue', async () => {
    const { chat, steer, emit } = await inTurn();
    runs[0].steer.mockReturnValueOnce(new Promise(() => {}));
    await steer('two');
    await emit({ type: 'broken', cause: 'It died.' });
    expect(chat.state().queue).toMatchObject([{ text: 'two', held: true }]);
  });
});

describe('an interrupt', () => {
  test('that the agent ignores ends the agent, and the next prompt resumes the session', async () => {
    const { chat, submit, emit, status, last, questions } = open();
    await submit('one');
    await emit({ type: 'session', id: 's1' }, asks());
    chat.conversation.interrupt();
    await vi.advanceTimersByTimeAsync(6000);
    expect([status(), questions.all()]).toEqual(['idle', []]);
    expect(last()).toMatchObject({ type: 'notice', text: expect.stringContaining('did not stop') });
    await submit('two');
    expect(runs.map(({ context }) => context.resume)).toEqual([null, 's1']);
  });

  test('before the agent has started keeps the prompt from it', async () => {
    const { chat, submit, status, sent } = open();
    const starting = submit('one');
    chat.conversation.interrupt();
    await starting;
    expect([status(), sent(), chat.state().can_retry]).toEqual(['idle', [], true]);
  });

  test('of subagents alone gives idle, and leaves an obedient agent running', async () => {
    const { chat, submit, emit, status } = open();
    await submit('one');
    await emit({ type: 'subagentStarted', id: 'a', description: 'Look around' }, finished);
    expect(chat.state()).toMatchObject({ busy: false, subagents: [{ description: 'Look around' }] });
    chat.conversation.interrupt();
    await emit({ type: 'subagentEnded', id: 'a' });
    await vi.advanceTimersByTimeAsync(60_000);
    expect(status()).toBe('idle');
    expect(runs[0].close).not.toHaveBeenCalled();
  });
});

describe('a turn that the agent neither confirms nor continues', () => {
  const ending = { type: 'turnEnding', outcome: 'finished' };
  async function waitForParent(pane) {
    await vi.advanceTimersByTimeAsync(PARENT_WAKES_WITHIN_MS);
    pane.poll(0);
    await vi.advanceTimersByTimeAsync(0);
  }

  test("ends by the reducer's deadline, and is saved as ended", async () => {
    const { pane, chat, submit, emit, status } = open();
    await submit('one');
    await emit({ type: 'text', id: 'm', role: 'assistant', text: 'Done.' }, ending);
    expect([status(), chat.busy, chat.store.current.in_turn]).toEqual(['working', true, true]);
    await waitForParent(pane);
    expect([status(), chat.busy, chat.store.current.in_turn]).toEqual(['review', false, false]);
    expect(pane.view().status.detail).toBe('Done.');
  });

  test('is followed by the queued prompt, and no listener sees a result in between', async () => {
    const { pane, submit, emit, status, sent } = open();
    for (const text of ['one', 'two']) await submit(text);
    await emit(ending);
    const seen = new Set();
    pane.updated.on(() => seen.add(status()));
    await waitForParent(pane);
    expect([sent(), [...seen]]).toEqual([['one', 'two'], ['working']]);
  });

  test('is idle if the user has interrupted it meanwhile, and the agent lives on', async () => {
    const { pane, chat, submit, emit, status } = open();
    await submit('one');
    await emit(ending);
    chat.conversation.interrupt();
    await waitForParent(pane);
    await vi.advanceTimersByTimeAsync(60_000);
    expect([status(), chat.busy]).toEqual(['idle', false]);
    expect(runs[0].close).not.toHaveBeenCalled();
  });
});

test('an interrupt while the parent may wake gives idle at once, and the agent lives on', async () => {
  const { chat, submit, emit, status } = open();
  await submit('one');
  await emit({ type: 'subagentStarted', id: 'a', description: 'Look around' }, finished);
  await emit({ type: 'subagentEnded', id: 'a', wakesParent: true });
  expect(status()).toBe('working');
  chat.conversation.interrupt();
  expect(status()).toBe('idle');
  await vi.advanceTimersByTimeAsync(60_000);
  expect(runs[0].close).not.toHaveBeenCalled();
});

test('subagents that fall silent leave the list after ten minutes, and nothing is stopped', async () => {
  const { pane, chat, submit, emit, status } = open();
  await submit('one');
  await emit({ type: 'subagentStarted', id: 'a', description: 'Look around' }, finished);
  await vi.advanceTimersByTimeAsync(600_000);
  pane.poll(0);
  expect([status(), chat.state().subagents]).toEqual(['review', []]);
  for (const method of ['interrupt', 'stop', 'close']) expect(runs[0][method]).not.toHaveBeenCalled();
});

test('Stop says when a command may still run, and its id can light the pane again in a later run', async () => {
  const { pane, chat, submit, emit, status } = open();
  const server = { type: 'backgroundStarted', id: '1', description: 'Dev server', command: null };
  await submit('one');
  await emit(server, finished);
  runs[0].stop.mockResolvedValue(false);
  await pane.monitors.stop();
  expect(runs[0].stop).toHaveBeenCalledWith('1');
  expect([status(), pane.view().note]).toEqual([
    'review',
    expect.stringContaining('“Dev server” may still be running'),
  ]);
  await chat.conversation.disconnect(null);
  await submit('two');
  await emit(server, finished);
  expect(status()).toBe('monitoring');
});

test('the to-dos go with their session', async () => {
  const { chat, submit, emit } = open();
  const session = (id) => ({ type: 'session', id });
  await submit('one');
  await emit(session('s1'), { type: 'todos', todos: [{ text: 'Dig', state: 'active' }] }, session('s1'));
  expect(chat.state().todos).toHaveLength(1);
  await emit(session('s2'));
  expect(chat.state().todos).toEqual([]);
});

const server = { type: 'backgroundStarted', id: 'job', description: 'dev server', command: 'npm start' };

describe('a request that cannot be shown whole', () => {
  test('interrupts the turn with a message, and the agent and its jobs live on', async () => {
    const { pane, submit, emit, status, last, sent } = open();
    await submit('one');
    await emit(server, asks('x'.repeat(300_000)));
    expect(runs[0].interrupt).toHaveBeenCalled();
    await emit(interrupted);
    await vi.advanceTimersByTimeAsync(60_000);
    expect([status(), last().text]).toEqual(['error', expect.stringMatching(/cannot be shown.*Nothing was approved/)]);
    expect(pane.view().status.monitoring).toMatchObject({ reason: 'dev server' });
    expect(runs[0].answer).not.toHaveBeenCalled();
    expect(runs[0].close).not.toHaveBeenCalled();
    await submit('two');
    expect([runs.length, sent()]).toEqual([1, ['one', 'two']]);
  });

  test('from a subagent that outlives its turn interrupts that subagent', async () => {
    const { submit, emit, status, last } = open();
    await submit('one');
    await emit({ type: 'subagentStarted', id: 's', description: 'Look' }, finished);
    await emit({ ...asks('x'.repeat(300_000)), subagent: 's' });
    expect(runs[0].interrupt).toHaveBeenCalled();
    await emit({ type: 'subagentEnded', id: 's' });
    await vi.advanceTimersByTimeAsync(60_000);
    expect([status(), last().text]).toEqual(['error', expect.stringContaining('cannot be shown')]);
    expect(runs[0].close).not.toHaveBeenCalled();
  });
});

test("a question names the subagent that asks, and that subagent's own folder", async () => {
  const { submit, emit, questions } = open();
  await submit('one');
  await emit({ type: 'subagentStarted', id: 's', description: 'Look' }, { ...asks(), subagent: 's', cwd: '/tree' });
  expect(questions.all()).toMatchObject([{ agent: 'gemini', subagent: 'Look', cwd: '/tree' }]);
});

test('an agent that dies while it monitors has failed, and one that dies idle has not', async () => {
  const { submit, emit, status, pane } = open();
  await submit('one');
  await emit(finished, { type: 'broken', cause: 'It died.' });
  expect(status()).toBe('review');
  await submit('two');
  await emit(server, finished);
  expect(status()).toBe('monitoring');
  await emit({ type: 'broken', cause: 'It died.' });
  expect(pane.view().status).toMatchObject({ status: 'error', detail: 'It died.', monitoring: null });
});

test('a question that is cancelled from outside interrupts the turn', async () => {
  const { submit, emit, questions } = open();
  await submit('one');
  await emit(asks());
  questions.cancel(questions.all()[0].id);
  await emit();
  expect(runs[0].interrupt).toHaveBeenCalled();
  expect(runs[0].answer).not.toHaveBeenCalled();
});

test('a window gets a stream in few updates, and nothing once it has detached', async () => {
  const { chat, submit, emit } = open();
  const word = (text) => ({ type: 'text', id: 'm', role: 'assistant', text });
  await submit('one');
  await emit(word('a'));
  const updates = [];
  const detach = chat.viewers.add((update) => updates.push(update));
  await emit(word('b'), word('c'));
  await vi.advanceTimersByTimeAsync(100);
  detach();
  await emit(word('d'), finished);
  await vi.advanceTimersByTimeAsync(100);
  expect(updates).toEqual([{ items: [], appended: [{ id: chat.snapshot().items[1].id, text: 'bc' }] }]);
});

test('images are checked, stored in parts, and handed to the driver', async () => {
  const { chat, submit } = open();
  expect(() => chat.images.store('image/jpeg', 'AAAA')).toThrow(/not an image of the type/);
  expect(() => chat.images.base64Of('../chat.json')).toThrow(/no image/);
  const large = chat.images.store('image/png', PNG);
  expect(() => chat.images.store('image/png', 'A'.repeat(7_000_000), large.id)).toThrow(/5 MiB/);
  expect(() => submit('', [large])).toThrow(/attach it again/);
  // A PNG that is named .jpg is still a PNG.
  const image = chat.images.store('image/jpeg', 'AAAA', chat.images.store('image/jpeg', PNG).id);
  await submit('', [image]);
  expect(runs[0].prompt.mock.calls[0][0].images).toMatchObject([{ type: 'image/png', data: `${PNG}AAAA` }]);
});

test('a chat that a newer version saved takes no prompt, and its file stays', async () => {
  const { folder } = open();
  const file = path.join(folder, 't/chat.json');
  writeFileSync(file, '{"version":2}');
  const { chat, submit } = open(folder);
  expect(() => submit('one')).toThrow(/newer Codemux/);
  expect(() => chat.keepDraft({ text: 'one', images: [] })).toThrow(/newer Codemux/);
  expect(readFileSync(file, 'utf8')).toBe('{"version":2}');
});

test('a quit with the terminals in mid-turn comes back as a failure with Retry, and starts no agent', async () => {
  const before = open();
  for (const text of ['one', 'two']) await before.submit(text);
  await before.emit({ type: 'tool', id: 't', verb: 'Run', subject: 'make' });
  await before.pane.shutDown({ end: true });
  const { chat, status } = open(before.folder);
  expect([status(), runs.length]).toEqual(['error', 1]);
  expect(chat.snapshot()).toMatchObject({
    state: { can_retry: true, queue: [{ text: 'two', held: true }] },
    items: [{ text: 'one' }, { state: 'stopped' }, { type: 'error', text: expect.stringContaining('cut off') }],
  });
});

test('a turn that a reboot cut off says so once', async () => {
  const { folder, submit } = open();
  await submit('one');
  await open(folder).restored;
  const { chat, status } = open(folder);
  expect(status()).toBe('error');
  expect(chat.snapshot()).toMatchObject({
    state: { can_retry: true },
    items: [{ text: 'one' }, { type: 'error', text: expect.stringContaining('cut off') }],
  });
});
