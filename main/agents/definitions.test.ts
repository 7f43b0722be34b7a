import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { homePaths } from '../system/home';
import { tempFolder } from '../system/temp.fixture';
import { loadChatDriver } from './chat-drivers';
import { DEFINITIONS } from './definitions';
import { writeNotifier } from './hooks';
import { startChat as plainAcp } from './shared/chat';

test.each([...DEFINITIONS])(
  'the manifest of %s has the name of its line in the registry',
  (kind, { manifest, installer }) => {
    if (manifest) expect(manifest.agent).toBe(kind);
    else expect(installer.paneless.label).toBeTruthy();
  },
);

test.each([...DEFINITIONS].filter(([, { loadChat }]) => loadChat))(
  'a chat with %s gets its driver',
  async (kind, agent) => {
    expect(await loadChatDriver(agent.manifest.chat.protocol, kind)).toBe((await agent.loadChat()).startChat);
  },
);

test("a user's agent borrows a driver by its protocol, or else speaks plain ACP", async () => {
  expect(await loadChatDriver('codex', 'my-fork')).toBe((await DEFINITIONS.get('codex').loadChat()).startChat);
  expect(await loadChatDriver('acp', 'my-agent')).toBe(plainAcp);
  expect(await loadChatDriver('acp', 'claude')).toBe(plainAcp);
});

test('the notifier sends every variable that a definition asks for', () => {
  const paths = homePaths(tempFolder());
  writeNotifier(paths);
  const script = readFileSync(path.join(paths.hooks, 'notify.sh'), 'utf8');
  const wanted = [...DEFINITIONS.values()].flatMap(({ variables }) => variables?.sentWithHooks ?? []);
  expect(wanted).toContain('CLAUDE_PID');
  for (const name of wanted) expect(script).toContain(`${name}=$${name}`);
});
