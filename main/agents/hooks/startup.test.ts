import { existsSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { fingerprint } from '../shared/install/backups';
import { stamped } from '../shared/install/edits/owned-file';
import { agentsNamed } from './agents';
import { install, uninstall } from './installer';
import { notifierStatus, writeNotifier } from './notifier';
import { sandbox } from './sandbox.fixture';
import { registerAtStartup } from './startup';

const [claude] = agentsNamed('claude');
const register = async (box) => (await registerAtStartup(box)).notices;
const error = (pattern) => ({ level: 'error', text: expect.stringMatching(pattern) });
const backupIn = ({ text }) => text.match(/\(backup: (.+)\)\.$/)[1];

describe('registration at start-up', () => {
  test('says once what it changed and where the backup is, and keeps the user’s hook', async () => {
    const box = sandbox();
    const theirs = { hooks: [{ type: 'command', command: 'say done' }] };
    const text = JSON.stringify({ model: 'opus', hooks: { Stop: [theirs] } });
    box.write(box.settings, text);
    const notices = await register(box);
    expect(notices).toEqual([
      { level: 'info', text: expect.stringContaining('Claude Code (~/.claude/settings.json)') },
    ]);
    const backups = box.at(notices[0].text.match(/Backups are in ~(.+)\.$/)[1]);
    expect(readdirSync(backups).map((name) => box.read(path.join(backups, name)))).toEqual([text]);
    expect(await register(box)).toEqual([]);
    expect(JSON.parse(box.read())).toMatchObject({ model: 'opus', hooks: { Stop: [theirs, expect.anything()] } });
  });

  test('takes the agents whose folders exist, but never Hermes, in a short notice and with few programs run', async () => {
    const box = sandbox();
    for (const folder of ['.codex', '.gemini', '.pi/agent', '.hermes']) mkdirSync(box.at(folder), { recursive: true });
    for (const name of ['codex', 'gemini', 'pi', 'hermes', 'muse']) box.setProgram(name, ': >"$HOME/ran"');
    expect(await registerAtStartup(box)).toEqual({
      changed: ['claude', 'codex', 'gemini', 'pi'],
      notices: [
        {
          level: 'info',
          text: expect.stringMatching(/^Added [^/]*Claude Code, Codex, Gemini[^/]* and Pi[^/]*$/),
        },
        { level: 'info', text: expect.stringMatching(/^Codex will ask you to trust/) },
      ],
    });
    expect(Object.keys(box.tree())).toEqual(['.claude', '.codex', '.gemini', '.hermes', '.pi', 'bin']);
    expect(box.tree()['.hermes']).toEqual({});
    expect(await registerAtStartup(box)).toEqual({ changed: [], notices: [] });
  });

  test('keeps an agent reporting from everywhere when it puts lost hooks back', async () => {
    const box = sandbox();
    await install(claude, box, { everywhere: true });
    box.write(box.settings, '{}');
    expect((await registerAtStartup(box)).changed).toEqual(['claude']);
    expect(existsSync(path.join(box.paths.hooks, 'everywhere', 'claude'))).toBe(true);
  });

  test('reports a broken file before all else, instead of rejecting', async () => {
    const box = sandbox();
    mkdirSync(box.at('.gemini'));
    box.write(box.settings, '{\n"model": "op');
    expect(await register(box)).toEqual([
      error(/Claude Code.*settings\.json, line 2/),
      expect.objectContaining({ level: 'info' }),
    ]);
    expect(box.read()).toBe('{\n"model": "op');
  });

  test('changes nothing when it cannot keep a backup', async () => {
    const box = sandbox();
    box.write(box.settings, '{}');
    box.write(box.paths.home, 'a file in the way');
    expect(await register(box)).toEqual([error(/\.codemux/)]);
    expect(box.read()).toBe('{}');
  });

  test('leaves an uninstalled agent alone until the user installs it again', async () => {
    const box = sandbox();
    await register(box);
    uninstall(claude, box);
    expect(await register(box)).toEqual([]);
    expect(existsSync(box.settings)).toBe(false);

    await install(claude, box);
    box.write(box.settings, '{}');
    await register(box);
    expect(box.events()).toContain('Stop');
  });

  test('is not turned off by uninstalling from a project', async () => {
    const box = sandbox();
    uninstall(claude, { ...box, project: box.bin });
    await register(box);
    expect(box.events()).toContain('Stop');
  });
});

describe('the notifier script', () => {
  const scriptIn = (box) => path.join(box.paths.hooks, 'notify.sh');

  test('is written, for the user alone to run, without a word', () => {
    const box = sandbox();
    expect(writeNotifier(box.paths)).toEqual([]);
    expect(statSync(scriptIn(box)).mode & 0o777).toBe(0o700);
    expect(notifierStatus(box.paths)[0].state).toBe('current');
  });

  test('is updated when an older Codemux wrote it', () => {
    const box = sandbox();
    box.write(scriptIn(box), stamped('notify.sh', '#!/bin/sh\nexit 0\n'));
    expect(writeNotifier(box.paths)).toEqual([]);
    expect(box.read(scriptIn(box))).toContain('active-port');
  });

  test.each([
    ['the user changed a line', (script) => script.replace('-t 1', '-t 9'), /was edited/],
    ['the user added a line', (script) => `${script}echo\n`, /was edited/],
    ['it is newer', () => `:\n# codemux format 2, checksum ${fingerprint(':\n')}\n`, /newer Codemux/],
  ])('is replaced only by force, with a backup, when %s', (_case, change, reason) => {
    const box = sandbox();
    writeNotifier(box.paths);
    const original = box.read(scriptIn(box));
    box.write(scriptIn(box), change(original));
    expect(writeNotifier(box.paths)).toEqual([error(reason)]);
    expect(box.read(scriptIn(box))).toBe(change(original));

    const [notice] = writeNotifier(box.paths, { force: true });
    expect([box.read(scriptIn(box)), box.read(backupIn(notice))]).toEqual([original, change(original)]);
  });

  test('is reported when it cannot be written', () => {
    const box = sandbox();
    box.write(box.paths.hooks, 'a file in the way');
    expect(writeNotifier(box.paths)).toEqual([error(/Could not write the notifier/)]);
  });
});
