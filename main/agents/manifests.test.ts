import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { TestPane } from '../status/test-pane.fixture';
import { tempFolder } from '../system/temp.fixture';
import { isHeadless, Manifests } from './manifests';

function load(files) {
  const folder = tempFolder();
  for (const [name, text] of Object.entries(files)) writeFileSync(path.join(folder, name), text);
  return new Manifests(folder);
}

test('a chat protocol that no driver speaks is refused, with those that there are', () => {
  const { problems } = load({ 'odd.json': '{ "engine": 1, "agent": "odd", "chat": { "protocol": "gemini" } }' });
  expect(problems).toEqual([expect.stringMatching(/chat\.protocol.*"claude", "codex", "acp" or "pi"/)]);
});

test('a file overrides only the fields that it names, also under an alias', () => {
  const manifests = load({
    'slow.json': '\ufeff{ "engine": 1, "agent": " Claude-Code ", // long builds\r\n "working_ttl": 3600, }',
  });
  expect(manifests.find('claude')).toMatchObject({ agent: 'claude', label: 'Claude Code', working_ttl: 3600 });
  expect(manifests.problems).toEqual([]);
});

test('a file adds a kind, whose process is then recognised', () => {
  const manifests = load({ 'aider.json': '{"engine": 1, "agent": "aider", "command": "aider"}' });
  expect(manifests.runBy(['python3', '/usr/local/bin/aider', '--yes'])?.agent).toBe('aider');
  expect(manifests.runBy(['vim', 'notes.txt'])).toBeUndefined();
  expect([manifests.runBy(['python3', 'agent.py']), manifests.runBy(['node', 'pi.js'])]).toEqual([
    undefined,
    undefined,
  ]);
  expect(manifests.runBy(['man', 'claude'])).toBeUndefined();
  expect(manifests.runBy(['node', '--no-warnings', '/lib/node_modules/x/gemini.js'])?.agent).toBe('gemini');
  expect(manifests.runBy(['/opt/muse-bin-1.4.13'])?.agent).toBe('muse');
  // Qwen Code is a fork of Gemini, and Cline's launcher starts a hidden file.
  expect(manifests.runBy(['node', '/usr/bin/qwen', '--model', 'gemini'])?.agent).toBe('qwen');
  expect(manifests.runBy(['/lib/node_modules/cline/bin/.cline'])?.agent).toBe('cline');
});

test('a newer or faulty file is skipped, with the cause', () => {
  const manifests = load({
    'a.json': '{"engine": 2, "agent": "next"}',
    'b.json': '{"engine": 1, "agent": "claude", "working_ttl": "soon"}',
    'c.json': '{\n"engine" 1}',
  });
  expect(manifests.problems).toEqual(
    [/engine 2/, /working_ttl/, /line 2/].map((cause) => expect.stringMatching(cause)),
  );
  expect([manifests.find('next'), manifests.find('claude').working_ttl]).toEqual([undefined, 900]);
});

test("the manual's example is a working agent", () => {
  const example = readFileSync(new URL('../../docs/agents.md', import.meta.url), 'utf8').match(/```json\n(.*?)```/s)[1];
  const manifests = load({ 'sparrow.json': example });
  const pane = new TestPane('sparrow', manifests);
  const after = (event, fields) => {
    const { status, detail } = pane.send({ event, session: 's1', ...fields }).shown;
    return [status, detail];
  };
  expect(manifests.problems).toEqual([]);
  expect(after('prompt', { prompt: 'Ship it' })).toEqual(['working', null]);
  expect(after('ask', { command: 'npm publish' })).toEqual(['permission', 'Run: npm publish']);
  expect(after('answer')).toEqual(['working', null]);
  expect(after('end', { message: 'Shipped.' })).toEqual(['review', 'Shipped.']);
  after('prompt');
  expect(after('end', { how: 'cancelled' })).toEqual(['idle', null]);
  after('prompt');
  expect(after('end', { how: 'error', message: 'No token' })).toEqual(['error', 'No token']);
});

test('a file changes one event of a built-in kind, and the others stand', () => {
  const manifests = load({ 'a.json': '{"engine": 1, "agent": "cursor", "events": {"stop": "failed"}}' });
  const pane = new TestPane('cursor', manifests).hook('beforeSubmitPrompt');
  expect([pane.status, pane.hook('stop').status]).toEqual(['working', 'error']);
});

test.each([
  ['"titles": [{"match": "(", "means": "open"}]', /titles.*regular expression/],
  ['"events": {"Stop": "finish"}', /events.*Stop.*finished/],
  ['"interrupt_keys": ["Esc"]', /interrupt_keys.*Escape/],
])('a manifest with %s is skipped, with the cause', (field, cause) => {
  expect(load({ 'a.json': `{"engine": 1, "agent": "new", ${field}}` }).problems).toEqual([
    expect.stringMatching(cause),
  ]);
});

test('a subcommand runs an agent without its interface, but an option or a prompt with that name does not', () => {
  const lines = ['codex exec hi', 'codex --yolo review', 'codex -p review', 'codex -- exec', 'codex'];
  const codex = new Manifests().find('codex');
  expect(lines.filter((line) => isHeadless(codex, line.split(' ')))).toEqual(lines.slice(0, 2));
});
