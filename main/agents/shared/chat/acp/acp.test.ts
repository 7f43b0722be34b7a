import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { startChat } from '..';
import { DriverHarness } from '../driver-harness.fixture';
import { CURSOR, Driven, SCRIPTED } from './driven.fixture';

vi.setConfig({ testTimeout: 30_000 });

const PATCH = '@@ -1,3 +1,3 @@\n one\n-two\n+2\n three\n';
const PICTURE = { type: 'image/png', data: 'AAAA', file: '/unused.png' };
const touch = (chat, name) => writeFileSync(path.join(chat.cwd, name), '');

test('a turn becomes messages, cards and to-dos, in order', async () => {
  const chat = await new Driven().start();
  const script = 'think Hm.\nstream One two three\nrun ls => a.txt\nedit a.txt\nsay Done.\ntodos +Read, >Write, Test';
  expect(await chat.turn(script)).toMatchObject({ outcome: 'finished' });
  await chat.turn('Look', [PICTURE]);
  expect(chat.items).toEqual([
    { thinking: 'Hm.' },
    { assistant: 'One two three' },
    { verb: 'Run', subject: 'ls', output: 'a.txt', state: 'done' },
    { verb: 'Edit', subject: 'a.txt', output: '', edits: [{ path: 'a.txt', patch: PATCH }], state: 'done' },
    { assistant: 'Done.' },
    { assistant: 'You said: Look (image/png)' },
  ]);
  expect(chat.all('todos')[0].todos.map(({ state }) => state)).toEqual(['done', 'active', 'pending']);
});

test('a permission shows the whole command or diff, and its choices go by kind', async () => {
  const chat = await new Driven().start();
  const command = `echo ${'x'.repeat(3000)}\nrm -r build`;
  chat.prompt(`permission ${command.replace('\n', '\\n')}\npermission-edit a.txt\npermission ls`);
  const first = await chat.answer(['allow']);
  expect(first.body).toEqual({ format: 'command', text: command });
  expect(first.choices.map(({ id, label }) => `${id} ${label}`)).toEqual(['allow Allow', 'deny Deny']);
  expect(await chat.answer(['allow'])).toMatchObject({
    text: 'Edit: a.txt',
    body: { format: 'diff', text: `--- a.txt\n+++ a.txt\n${PATCH}` },
  });
  await chat.answer(['deny']);
  await chat.ending();
  const told = chat.items.map((item) => item.state ?? item.assistant);
  expect(told).toEqual(['done', 'Allowed.', 'done', 'Allowed.', 'refused']);
});

test('output shows while a command runs, and an interrupt stops it', async () => {
  const chat = await new Driven().start();
  chat.prompt('run-slow make');
  await chat.until(() => chat.items[0]?.output === 'started\n');
  await chat.driver.interrupt();
  expect(await chat.ending()).toMatchObject({ outcome: 'interrupted' });
  await chat.turn('run-failing make');
  expect(chat.items.map(({ state }) => state)).toEqual(['stopped', 'failed']);
});

test('a turn that falls short says why, and an unknown request is refused', async () => {
  const chat = await new Driven().start();
  const causeOf = async (prompt) => (await chat.turn(prompt)).cause;
  expect(await causeOf('fail No credit.')).toBe('No credit.');
  expect(await causeOf('stop max_tokens')).toBe('Scripted reached its limit of tokens before it had finished.');
  expect(await causeOf('stop refusal')).toMatch(/^Scripted declined to go on. It will not remember that prompt/);
  expect(await causeOf('signed-out')).toMatch(/^Scripted is not signed in\. Run `chat.mjs` in a terminal/);
  for (const method of ['vendor/unknown', 'terminal/create']) {
    await chat.turn(`request ${method}`);
    expect(chat.lastWords).toBe('Error -32601.');
  }
  chat.prompt('rubbish');
  expect((await chat.until(() => chat.all('broken')[0])).cause).toContain('oops');
});

test('a resume keeps the session and the choices, and shows no history', async () => {
  const chat = await new Driven().start({ ...SCRIPTED, resume: 'earlier', model: 'large', mode: 'gone' });
  expect(chat.all('notice')).toMatchObject([{ text: 'Scripted did not take the mode gone. There is no gone.' }]);
  await chat.turn('session');
  await chat.driver.configure({ mode: 'auto' });
  await expect(chat.driver.configure({ model: 'huge' })).rejects.toThrow('There is no huge.');
  await chat.turn('options');
  expect(chat.items).toEqual([{ assistant: 'Session earlier.' }, { assistant: 'Model large, mode auto.' }]);
  expect(chat.all('options').at(-1)).toMatchObject({ model: 'large', mode: 'auto' });
});

test('a session that cannot be resumed gives way to a new one, with a notice', async () => {
  const chat = new Driven();
  touch(chat, 'forgetful');
  await chat.start({ ...SCRIPTED, resume: 'earlier' });
  await chat.turn('session');
  expect(chat.all('notice')[0].text).toMatch(/could not resume the session.* No such session\.$/);
  expect(chat.lastWords).toBe(`Session ${chat.all('session')[0].id}.`);
  expect(chat.lastWords).not.toContain('earlier');
});

test('an agent that speaks another version of the protocol is not started', async () => {
  const harness = new DriverHarness(startChat, ({ id }) => ({ jsonrpc: '2.0', id, result: { protocolVersion: 2 } }));
  await expect(harness.start()).rejects.toThrow('Agent speaks ACP version 2, and Codemux 1.');
});

test('"Allow" never hides a wider grant, and "Deny" never picks one', async () => {
  const result = { protocolVersion: 1, sessionId: 'one' };
  const reply = ({ id, method }) => ['initialize', 'session/new'].includes(method) && { jsonrpc: '2.0', id, result };
  const harness = await new DriverHarness(startChat, reply).start();
  const options = [
    { optionId: 'a', kind: 'allow_always', name: 'Allow every command' },
    { optionId: 'b', kind: 'reject_always', name: 'Never' },
  ];
  const params = {
    sessionId: 'one',
    toolCall: { toolCallId: 'call', title: 'deploy', rawInput: { to: 'all' } },
    options,
  };
  await harness.prompt();
  await harness.say({ jsonrpc: '2.0', id: 0, method: 'session/request_permission', params });
  const { text, body, choices } = harness.all('requestOpened')[0].asking;
  expect([text, JSON.parse(body.text)]).toEqual(['deploy', { to: 'all' }]);
  expect(choices.map(({ label }) => label)).toEqual(['Allow every command', 'Deny and stop', 'Never']);
  expect(choices[0].detail).toContain('may then do anything without asking');
  await harness.answer('deny');
  // The protocol allows this outcome only in a turn that the client has cancelled.
  expect(harness.received.slice(-2)).toMatchObject([
    { method: 'session/cancel' },
    { result: { outcome: { outcome: 'cancelled' } } },
  ]);

  await harness.prompt();
  const refusing = { ...params, options: [{ optionId: 'c', kind: 'reject_once', name: 'No' }] };
  await harness.say({ jsonrpc: '2.0', id: 1, method: 'session/request_permission', params: refusing });
  expect(harness.all('requestOpened')[1].asking).toMatchObject({ kind: 'choice', choices: [{ label: 'Deny' }] });
});

test.each([
  ['its only method', [{ id: 'key' }, { id: 'tui', type: 'terminal' }], undefined, ['key']],
  ['the method in its manifest', [{ id: 'browser' }, { id: 'key' }], 'key', ['key']],
  ['no method for a terminal', [{ id: 'tui', _meta: { type: 'terminal' } }], undefined, []],
  ['no guess among several', [{ id: 'browser' }, { id: 'key' }], undefined, []],
  ['no method that it does not offer', [{ id: 'browser' }], 'key', []],
])('an agent that asks for authentication gets %s', async (_, methods, authMethod, expected) => {
  const used = [];
  const result = {
    protocolVersion: 1,
    sessionId: 'one',
    authMethods: methods.map((one) => ({ name: 'A way', ...one })),
  };
  const harness = new DriverHarness(startChat, ({ id, method, params }) => {
    if (method === 'authenticate') used.push(params.methodId);
    const isRefused = method === 'session/new' && used.length === 0;
    return { jsonrpc: '2.0', id, ...(isRefused ? { error: { code: -32000, message: 'No key' } } : { result }) };
  });
  const failure = await harness.start({ authMethod }).then(() => null, String);
  expect([used, failure]).toEqual([expected, used.length > 0 ? null : expect.stringContaining('is not signed in')]);
});

describe("Cursor's stand-in", () => {
  test('gets answers to its questions and plans, and its to-dos are merged', async () => {
    const chat = await new Driven().start(CURSOR);
    const reply = () => chat.ending().then(() => JSON.parse(chat.lastWords));
    chat.prompt('ask');
    expect(await chat.answer(['blue'])).toMatchObject({ kind: 'choice', text: 'Which colour?' });
    expect(await chat.answer(['s', 'l'])).toMatchObject({ multiple: true });
    expect((await reply()).answers).toEqual([
      { questionId: 'colour', selectedOptionIds: ['blue'] },
      { questionId: 'sizes', selectedOptionIds: ['s', 'l'] },
    ]);

    chat.prompt('plan');
    expect((await chat.answer(['deny'], 'Too long')).body).toEqual({ format: 'markdown', text: '1. Read\n2. Write' });
    expect(await reply()).toEqual({ outcome: 'rejected', reason: 'Too long' });
    chat.prompt('plan\ntodos');
    await chat.answer(['allow']);
    expect(await reply()).toEqual({ outcome: 'accepted' });
    expect(chat.all('todos').at(-1).todos).toEqual([
      { text: 'Read', state: 'done' },
      { text: 'Write', state: 'active' },
    ]);

    chat.prompt('permission ls');
    expect((await chat.answer(['allow'])).text).toBe('Run: ls');
    await chat.ending();
    expect(chat.lastWords).toBe('allow-once');

    chat.prompt('ask');
    await chat.driver.interrupt();
    expect(await reply()).toEqual({ outcome: 'cancelled' });
    expect(await chat.turn('task')).toMatchObject({ outcome: 'finished' });
    expect((await chat.turn('Look', [PICTURE])).cause).toBe('Cursor does not take images.');
  });

  test('fails a turn that ends with an error as text, but not one that goes on or quotes one', async () => {
    const chat = await new Driven().start(CURSOR);
    const error = String.raw`say \n\nError: RetriableError: [unavailable] connect ECONNREFUSED`;
    expect(await chat.turn(`say Looking.\n${error}`)).toMatchObject({
      outcome: 'failed',
      cause: '[unavailable] connect ECONNREFUSED',
    });
    expect(chat.lastWords).toBe('Looking.');
    expect((await chat.turn(String.raw`say \n\nUpgrade your plan to continue`)).outcome).toBe('failed');
    expect((await chat.turn('say The log has Error: RetriableError: twice')).outcome).toBe('finished');
    expect((await chat.turn(`${error}\nsay , it said.`)).outcome).toBe('finished');
    expect(chat.lastWords).toMatch(/ECONNREFUSED, it said\.$/);
  });

  test('opens no browser when it is signed out, and its session is not given up', async () => {
    const chat = new Driven();
    touch(chat, 'signed-out');
    await expect(chat.start({ ...CURSOR, resume: 'earlier' })).rejects.toThrow(
      'Run `cursor-agent login` in a terminal',
    );
    expect(chat.events).toEqual([]);
    expect(existsSync(path.join(chat.cwd, 'browser-opened'))).toBe(false);
  });
});
