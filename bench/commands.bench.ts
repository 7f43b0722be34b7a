// The time that a hook call and a command take.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { CLI, expect } from '../e2e/harness';
import { hookCommand } from '../main/agents/shared/install/command';
import { addPanes, test } from './apps';
import { compare, elapsedMs } from './measure';

const CALLS = 50;
const EVENT = { hook_event_name: 'PreToolUse', session_id: 's', tool_name: 'Bash', tool_input: { command: 'ls' } };

/** Milliseconds per call. A shell runs the loop, so that each call starts only the command itself. */
async function perCall(env, input, ...command) {
  const loop = `for _ in $(seq ${CALLS}); do "$@" <${input} >/dev/null || exit; done`;
  return (await elapsedMs(() => promisify(execFile)('sh', ['-c', loop, 'sh', ...command], { env }))) / CALLS;
}

test('one hook call', async ({ codemux }) => {
  await codemux.serve();
  const [pane] = await addPanes(codemux, 1);
  const { hook_port } = await codemux.call('app.health');
  const { terminal_id } = await codemux.pane(pane);
  const env = { ...codemux.env, CODEMUX_SESSION_ID: terminal_id, CODEMUX_HOOK_PORT: hook_port };
  const [, secret] = readFileSync(path.join(codemux.codemuxHome, 'hooks/secret'), 'utf8').split(' ');
  const headers = `-H 'Authorization: Bearer ${secret}' -H "Codemux-Session: $CODEMUX_SESSION_ID"`;
  const post = `curl -sf ${headers} --data-binary @- "http://127.0.0.1:$CODEMUX_HOOK_PORT/hooks/claude"`;
  const script = codemux.write('post.sh', `#!/bin/sh\n${post}\n`, 0o755);

  const input = codemux.write('event.json', JSON.stringify(EVENT));
  await compare(
    { work: 'One hook call', against: 'a curl script', target: 0.5 },
    async () => {
      const ms = await perCall(env, input, 'sh', '-c', hookCommand('claude'));
      expect(await codemux.status(pane)).toBe('working');
      return ms;
    },
    () => perCall(env, input, 'sh', '-c', script),
  );
});

test('codemux status', async ({ codemux }) => {
  await codemux.serve();
  for (const pane_id of await addPanes(codemux, 16)) await codemux.call('monitor.start', { target: pane_id });
  expect((await codemux.json('status')).sessions).toHaveLength(16);
  await compare(
    { work: '`codemux status`', against: '`node -e 0`', target: 1.5 },
    () => perCall(codemux.env, '/dev/null', process.execPath, CLI, 'status'),
    () => perCall(codemux.env, '/dev/null', process.execPath, '-e', '0'),
  );
});
