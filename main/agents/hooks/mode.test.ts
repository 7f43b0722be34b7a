import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { askCommand } from '../shared/install/command';
import { agentsNamed, install, print, registerAtStartup, status, uninstall, writeNotifier } from '.';
import { sandbox, start } from './sandbox.fixture';

const named = (name) => agentsNamed(name)[0];
const standing = (agent, context, ask) => status(agent, context, { quick: true, ask });

describe.each(['claude', 'codex', 'opencode', 'kilo', 'hermes', 'qwen'])('%s', (name) => {
  const agent = named(name);

  test.each(['user', 'project'])('switches modes in the %s scope, and leaves nothing behind', async (scope) => {
    const box = sandbox();
    box.write(box.at('project/README'), '');
    const context = { ...box, project: scope === 'project' ? box.at('project') : undefined };
    const before = box.tree();
    await install(agent, context);
    const observing = box.tree();
    expect(await standing(agent, context, true)).toMatchObject({ state: 'outdated', answering: { on: false } });

    await install(agent, context, { ask: true, everywhere: true });
    expect(await standing(agent, context)).toMatchObject({ state: 'installed', answering: { on: true } });
    expect((await install(agent, context)).action).toBe('unchanged');
    expect(await print(agent, context)).toBe(await print(agent, context, true));

    await install(agent, context, { ask: false });
    expect(box.tree()).toEqual(observing);
    await install(agent, context, { ask: true });
    uninstall(agent, context);
    expect(box.tree()).toEqual(before);
    await install(agent, context);
    expect(box.tree()).toEqual(observing);
  });
});

test("only Codex's one entry changes, in its place, so that all others stay trusted", async () => {
  const box = sandbox();
  const hooks = () => JSON.parse(box.read(box.at('.codex/hooks.json'))).hooks;
  await install(named('codex'), box);
  const mine = { hooks: [{ type: 'command', command: 'mine' }] };
  const { PermissionRequest, ...others } = hooks();
  box.write(
    box.at('.codex/hooks.json'),
    JSON.stringify({ hooks: { ...others, PermissionRequest: [...PermissionRequest, mine] } }),
  );
  expect((await install(named('codex'), box, { ask: true })).advice).toContain('trust');
  const waiting = { hooks: [expect.objectContaining({ command: expect.stringContaining('ask.sh'), timeout: 600 })] };
  expect(hooks()).toEqual({ ...others, PermissionRequest: [waiting, mine] });
  expect((await install(named('codex'), box, { ask: true })).advice).toBeNull();
});

test('start-up keeps the choice, which is offered only until it is made', async () => {
  const box = sandbox();
  const claude = named('claude');
  const answering = async () => (await standing(claude, box)).answering;
  await registerAtStartup(box);
  expect(await answering()).toMatchObject({ on: false, offered: true });
  await install(claude, box, { ask: true });
  rmSync(box.settings);
  await registerAtStartup(box);
  expect(await answering()).toMatchObject({ on: true, offered: false });
  await install(claude, box, { ask: false });
  await registerAtStartup(box);
  expect(await answering()).toMatchObject({ on: false, offered: false });
});

test('turning it off names a project where it stays on, and an agent that cannot be answered is refused', async () => {
  const box = sandbox();
  box.write(box.at('project/README'), '');
  await install(named('claude'), { ...box, project: box.at('project') }, { ask: true });
  expect((await install(named('claude'), box, { ask: false })).advice).toMatch(/stays on in .*--notify-only --path/);
  await expect(install(named('gemini'), box, { ask: true })).rejects.toThrow('cannot answer Gemini');
});

const DECISION = '{"hookSpecificOutput":{}}';

test.each([
  ['answers', `printf %s '${DECISION}'`, `${DECISION}\n`],
  ['fails after printing', `printf %s '${DECISION}'; exit 2`, ''],
  ['prints something else', 'echo Hello; echo Oops >&2', ''],
  ['is killed', 'kill -KILL $$', ''],
  ['has lost its program', 'exec /nowhere/electron', ''],
  ['is deleted', null, ''],
])('the waiting hook exits 0 and takes all its input when Codemux %s', async (_, script, stdout) => {
  const box = sandbox();
  if (script) {
    writeNotifier(box.paths);
    box.write(`${box.paths.hooks}/active-port`, '1');
    box.write(`${box.paths.bin}/codemux`, `#!/bin/sh\n${script}\n`, 0o755);
  }
  const env = { HOME: box.home, PATH: '/usr/bin:/bin', CODEMUX_SESSION_ID: 't1', CODEMUX_HOOK_PORT: '1' };
  const { done } = start('/bin/sh', ['-c', askCommand('claude', 60)], { env, input: 'x'.repeat(200_000) });
  expect(await done).toMatchObject({ code: 0, stdout, stderr: '', inputError: null });
});
