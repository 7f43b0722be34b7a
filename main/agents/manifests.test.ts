import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '../system/temp.fixture';
import { Manifests } from './manifests';

function load(files) {
  const folder = tempFolder();
  for (const [name, text] of Object.entries(files)) writeFileSync(path.join(folder, name), text);
  return new Manifests(folder);
}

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
  expect(manifests.runBy(['vim', 'claude.md'])).toBeUndefined();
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
