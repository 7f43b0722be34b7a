// The lines here are cut down from those of the real agents, which e2e/agents-history.spec.ts runs.
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '../system/temp.fixture';
import { definitionOf } from './definitions';
import { readConversation, readTranscript } from './history';

const timestamp = '2027-01-01T00:00:00.000Z';
const jsonLines = (lines) => lines.map((line) => `${JSON.stringify({ timestamp, ...line })}\n`).join('');
const said = (messages) => messages.map(({ role, tool, text }) => `${tool ?? role}: ${text.trim()}`);
const prompt = (content, more = {}) => ({ type: 'user', message: { content }, ...more });
const reply = (id, block, more = {}) => ({ type: 'assistant', message: { id, content: [block], ...more } });
const text = (text) => ({ type: 'text', text });

async function conversation(agent, name, content) {
  const HOME = tempFolder();
  mkdirSync(path.dirname(path.join(HOME, name)), { recursive: true });
  writeFileSync(path.join(HOME, name), content);
  return said((await readConversation(agent, 'abc', { env: { HOME }, argv: [], cwd: HOME })).messages);
}
const ofClaude = (content) => conversation('claude', '.claude/projects/p/abc.jsonl', content);

test('Claude: what was typed and replied, without what Claude adds', async () => {
  const lines = [
    prompt('Hello'),
    prompt('Caveat', { isMeta: true }),
    prompt('<command-name>/review</command-name>\n<command-args>the tests</command-args>'),
    prompt('<local-command-stdout>Done</local-command-stdout>'),
    prompt('A task', { isSidechain: true }),
    prompt('A summary', { isCompactSummary: true }),
    prompt([text('[Request interrupted by user]')]),
    reply('m1', { type: 'thinking', thinking: 'Hmm' }),
    reply('m1', text('One')),
    reply('m1', text('Two')),
    reply('m1', { type: 'tool_use', id: 't', name: 'Bash', input: { command: 'ls' } }),
    prompt([{ type: 'tool_result', content: 'a.txt' }]),
    { type: 'attachment', attachment: { type: 'queued_command', commandMode: 'prompt', prompt: 'Also this' } },
    reply('m1', text('Two')),
    reply('m2', text('API Error'), { model: '<synthetic>' }),
  ];
  expect(await ofClaude(jsonLines(lines))).toEqual([
    'user: Hello',
    'user: /review the tests',
    'assistant: One\n\nTwo',
    'Bash: ls',
    'user: Also this',
  ]);
});

test('Codex: both kinds of rollout', async () => {
  const event = (payload) => ({ type: 'event_msg', payload });
  const lines = [
    { type: 'response_item', payload: { type: 'message', role: 'user', content: [text('<environment_context>')] } },
    event({ type: 'user_message', message: 'Old' }),
    event({ type: 'agent_message', message: 'Style' }),
    event({ type: 'item_completed', item: { type: 'AgentMessage', id: 'a', content: [text('New')] } }),
  ];
  expect(await conversation('codex', '.codex/sessions/2027/01/01/rollout-1-abc.jsonl', jsonLines(lines))).toEqual([
    'user: Old',
    'assistant: Style',
    'assistant: New',
  ]);
});

test('Gemini: a message that is written again counts once', async () => {
  const lines = [
    { id: '1', type: 'user', content: [text('<session_context>…')] },
    { id: '2', type: 'gemini', content: 'Looking' },
    { id: '2', type: 'gemini', content: 'Looking', toolCalls: [{ id: 't', name: 'glob', args: { pattern: '*' } }] },
  ];
  expect(await conversation('gemini', '.gemini/tmp/p/chats/session-1-abc.jsonl', jsonLines(lines))).toEqual([
    'assistant: Looking',
    'glob: *',
  ]);
});

test('a byte-order mark, CRLF, a line of several chunks and no final newline change nothing', async () => {
  const long = 'é'.repeat(400_000);
  const content = `\ufeff${jsonLines([prompt('First'), prompt(long)])
    .replaceAll('\n', '\r\n')
    .trim()}`;
  expect(await ofClaude(content)).toEqual(['user: First', `user: ${long}`]);
});

test('a log is continued after a half-written line, and damaged lines are counted', async () => {
  const file = path.join(tempFolder(), 'abc.jsonl');
  const source = { file, format: definitionOf('claude').history, session: 'abc', env: {} };
  const second = jsonLines([prompt('Second')]);
  writeFileSync(file, `${jsonLines([prompt('First')])}\0\0\0\n{"type":"user",}\n${second.slice(0, 20)}`);
  const before = await readTranscript(source);
  appendFileSync(file, second.slice(20));
  const after = await readTranscript(source, before);
  expect(said(before.messages)).toEqual(['user: First']);
  expect(said(after.messages)).toEqual(['user: First', 'user: Second']);
  expect(after.position.damagedLines).toBe(2);
});
