// Searching what was said, and `read --reply`. agents-history.spec.ts has the real agents' transcripts, and Resume.
import {
  appendFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { expect, test } from './harness';
import { Chat } from './harness/chat';
import { speaker, transcriptLine } from './history.fixture';
import { installScriptedChat } from './stand-ins';

const found = async (codemux, text, more) =>
  (await codemux.call('history.search', { text, ...more })).hits.map((hit) => hit.text);

const folderOf = async (codemux, pane) =>
  path.join(codemux.codemuxHome, 'history', (await codemux.pane(pane)).terminal_id);

test('terminals and chats are found, open and closed, until they are deleted', async ({ codemux }) => {
  installScriptedChat(codemux);
  await codemux.serve();
  const agent = await speaker(codemux);
  const reply = `The Héron stands.\n\n${'It waits. '.repeat(500)}`;
  await agent.turn('Name a bird', reply);
  const chat = await Chat.open(codemux, 'scripted');
  await chat.turn('say A heron flies.');

  const hit = { workspace_id: expect.any(String), at: expect.any(Number) };
  expect(JSON.parse(await codemux.cli('search', 'HERON'))).toEqual([
    { ...hit, pane_id: chat.pane, agent: 'scripted', role: 'assistant', text: 'A heron flies.' },
    { ...hit, pane_id: chat.pane, agent: 'scripted', role: 'user', text: 'say A heron flies.' },
    { ...hit, pane_id: agent.pane, agent: 'claude', role: 'assistant', text: reply },
  ]);
  expect((await codemux.cli('read', agent.pane, '--reply')).trim()).toBe(reply.trim());
  expect((await codemux.call('pane.reply', { target: chat.pane })).text).toBe('A heron flies.');

  const folders = [await folderOf(codemux, agent.pane), await folderOf(codemux, chat.pane)];
  for (const target of [agent.pane, chat.pane]) await codemux.call('pane.close', { target });
  expect(await found(codemux, 'heron')).toHaveLength(3);
  expect(await codemux.call('history.resume', { pane_id: chat.pane })).toEqual({ pane_id: chat.pane, omitted: [] });
  await codemux.call('closed.delete', { ids: [agent.pane] });
  expect(await found(codemux, 'heron')).toHaveLength(2);
  expect(folders.map(existsSync)).toEqual([false, true]);
  expect(existsSync(agent.transcript)).toBe(true);
});

test('words, phrases, the limit, and the conversation around a hit @full', async ({ codemux }) => {
  await codemux.serve();
  const agent = await speaker(codemux);
  await agent.turn('red fox', 'fox,\n  red');
  await agent.begin('second');
  await expect(codemux.call('pane.reply', { target: agent.pane })).rejects.toThrow('no agent has replied');
  await agent.turn('--force a.b "x"', '日本語のテキスト');
  await agent.turn('Red again', 'Fine');

  expect(await found(codemux, 'fox red')).toEqual(['fox,\n  red', 'red fox']);
  expect(await found(codemux, '"fox, red"')).toEqual(['fox,\n  red']);
  expect(await found(codemux, '本語')).toEqual(['日本語のテキスト']);
  expect(await found(codemux, 'a.c')).toEqual([]);
  expect(await found(codemux, 'timestamp')).toEqual([]);
  expect(JSON.parse(await codemux.cli('search', '--', '--force'))).toHaveLength(1);
  expect((await codemux.run(['search', ' '])).code).toBe(2);

  const { hits, truncated } = await codemux.call('history.search', { text: 'red', limit: 2 });
  expect([hits.map(({ text }) => text), truncated]).toEqual([['Red again', 'fox,\n  red'], true]);
  const { pane_id, session, index } = hits[0];
  expect(await codemux.call('history.context', { pane_id, session, from: index - 1, to: 99 })).toMatchObject({
    messages: [{ text: '日本語のテキスト' }, { text: 'Red again' }, { text: 'Fine', index: 3 }],
    is_open: true,
  });
});

test('sessions that came and went while the app was away are found @full', async ({ codemux }) => {
  await codemux.serve();
  const agent = await speaker(codemux);
  await agent.turn('Before', 'stork one');
  await codemux.kill();
  for (const name of ['two', 'three']) {
    await agent.begin(name);
    await agent.turn('Away', `stork ${name}`);
  }
  await codemux.serve();
  expect(await found(codemux, 'stork')).toEqual(['stork three', 'stork two', 'stork one']);
});

test('a turn is indexed without a search, and outlasts its transcript @full', async ({ codemux }) => {
  await codemux.serve();
  const agent = await speaker(codemux);
  await agent.turn('Name a bird', 'An ibis');
  const folder = await folderOf(codemux, agent.pane);
  await expect.poll(() => readdirSync(folder).filter((name) => name.endsWith('.index'))).toHaveLength(1);
  for (const file of ['.', ...readdirSync(folder)]) expect(statSync(path.join(folder, file)).mode & 0o077).toBe(0);
  rmSync(agent.transcript);
  await codemux.kill();
  await codemux.serve();
  expect(await codemux.call('history.search', { text: 'ibis' })).toMatchObject({ hits: [{}], notes: [] });
});

test('a damaged or unknown transcript is skipped with a note, and not written to @full', async ({ codemux }) => {
  await codemux.serve();
  const agent = await speaker(codemux);
  await agent.turn('Name a bird', 'A crane');
  appendFileSync(
    agent.transcript,
    `{"type":"user", crane\n${transcriptLine('assistant', 'Another crane', Date.now() + 5)}`,
  );
  const unknown = await agent.begin('unknown');
  await agent.hook('UserPromptSubmit');
  await agent.hook('Stop');
  writeFileSync(unknown, '{"kind":"speech","words":"crane"}\n');
  rmSync(await agent.begin('missing'));
  await agent.hook('UserPromptSubmit');
  const contents = () => [agent.transcript, unknown].map((file) => [readFileSync(file), statSync(file).mtimeMs]);
  const before = contents();

  const { code, stdout, stderr } = await codemux.run(['search', 'crane']);
  expect([code, JSON.parse(stdout).map(({ text }) => text)]).toEqual([0, ['Another crane', 'A crane']]);
  expect(stderr).toContain(`1 damaged line of ${agent.transcript}`);
  expect(stderr).toContain(`${unknown} has no messages in a format that Codemux knows`);
  expect(stderr).toContain('its transcript is missing');
  expect(contents()).toEqual(before);
});

test('a damaged index is rebuilt, and one from a newer version is left alone @full', async ({ codemux }) => {
  await codemux.serve();
  const agent = await speaker(codemux);
  await agent.turn('Name a bird', 'A swift');
  await found(codemux, 'swift');
  const folder = await folderOf(codemux, agent.pane);
  const index = path.join(
    folder,
    readdirSync(folder).find((name) => name.endsWith('.index')),
  );
  for (const damage of [() => truncateSync(index, 20), () => rmSync(index)]) {
    damage();
    expect(await found(codemux, 'swift')).toEqual(['A swift']);
  }
  await codemux.kill();
  writeFileSync(index, '{"version":2}\n');
  await codemux.serve();
  expect((await codemux.call('history.search', { text: 'swift' })).notes).toEqual([expect.stringContaining('newer')]);
  expect(readFileSync(index, 'utf8')).toBe('{"version":2}\n');
});

test('`read --reply` waits for a reply that is written after the turn has ended, and gives no earlier one @full', async ({
  codemux,
}) => {
  await codemux.serve();
  const agent = await speaker(codemux);
  await agent.turn('One', 'The earlier reply');
  await agent.hook('UserPromptSubmit');
  await agent.hook('Stop', { last_assistant_message: 'The late reply' });
  const reading = codemux.call('pane.reply', { target: agent.pane });
  await found(codemux, 'reply');
  appendFileSync(agent.transcript, transcriptLine('assistant', 'The late reply'));
  expect((await reading).text).toBe('The late reply');

  await agent.hook('UserPromptSubmit');
  await agent.hook('Stop', { last_assistant_message: 'Never written' });
  await expect(codemux.call('pane.reply', { target: agent.pane })).rejects.toThrow('no reply for the last turn');
});
