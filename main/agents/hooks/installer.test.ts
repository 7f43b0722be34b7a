import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { readConfig, replaceConfig } from '../shared/install/config-file';
import { agentsNamed } from './agents';
import { install, uninstall } from './installer';
import { sandbox } from './sandbox.fixture';
import { status } from './status';

const [claude] = agentsNamed('claude');
const THEIRS = { hooks: [{ type: 'command', command: 'say done' }] };
const SETTINGS = { model: 'opus', hooks: { Stop: [THEIRS] } };
const PRETTY = `${JSON.stringify(SETTINGS, null, 2)}\n`;

function sandboxWith(text, version) {
  const box = sandbox(version);
  box.write(box.settings, text);
  return box;
}

describe('install, again, then uninstall', () => {
  test.each([
    ['an empty file', ''],
    ['a blank file', ' \n\n'],
    ['only a byte-order mark', '\uFEFF'],
    ['only a comment', '// nothing yet'],
    ['an empty object', '{ }'],
    ['an empty table of hooks', '{\n  "hooks": {\n  }\n}\n'],
    ['an empty event', '{"hooks":{"Stop":[ ]}}'],
    ['another tool’s hooks', PRETTY],
    ['one line', JSON.stringify(SETTINGS)],
    ['tabs', JSON.stringify(SETTINGS, null, '\t')],
    ['CRLF', PRETTY.replaceAll('\n', '\r\n')],
    ['a byte-order mark', `\uFEFF${PRETTY}`],
    ['comments and trailing commas', '// mine\n{\n  "model": "opus", // best\n  /* end */\n}'],
  ])('gives back %s', async (_case, text) => {
    const box = sandboxWith(text);
    const first = await install(claude, box);
    expect(box.read(first.backup)).toBe(text);
    expect((await status(claude, box)).events).toHaveLength(14);

    const written = statSync(box.settings);
    expect(await install(claude, box)).toMatchObject({ action: 'unchanged', backup: null });
    expect(statSync(box.settings).ino).toBe(written.ino);

    expect(uninstall(claude, box).action).toBe('removed');
    expect(box.read()).toBe(text);
    expect(readdirSync(path.dirname(box.settings))).toEqual(['settings.json']);
  });

  test.each([true, false])('leaves no file where there was none (its folder existed: %s)', async (hadFolder) => {
    const box = sandbox();
    if (hadFolder) mkdirSync(path.dirname(box.settings));
    await install(claude, box);
    expect(box.events()).toContain('Stop');
    uninstall(claude, box);
    expect([existsSync(box.settings), existsSync(path.dirname(box.settings))]).toEqual([false, hadFolder]);
  });

  test.each([
    ['a link', PRETTY],
    ['a dangling link', null],
  ])('writes through %s and keeps it', async (_case, text) => {
    const box = sandbox();
    const target = path.join(box.home, 'dotfiles', 'claude.json');
    if (text) box.write(target, text);
    mkdirSync(path.dirname(box.settings));
    symlinkSync('../dotfiles/claude.json', box.settings);
    await install(claude, box);
    expect(box.events(target)).toContain('Interrupt');
    uninstall(claude, box);
    expect(readlinkSync(box.settings)).toBe('../dotfiles/claude.json');
    expect(existsSync(target) ? box.read(target) : null).toBe(text);
  });

  test('keeps the file’s mode, and its backup private', async () => {
    const box = sandboxWith(PRETTY);
    chmodSync(box.settings, 0o664);
    const { backup } = await install(claude, box);
    expect([box.settings, backup].map((file) => statSync(file).mode & 0o777)).toEqual([0o664, 0o600]);
  });

  test('keeps what the user changed in between', async () => {
    const box = sandboxWith(PRETTY);
    await install(claude, box);
    box.write(box.settings, box.read().replace('opus', 'haiku'));
    uninstall(claude, box);
    expect(box.read()).toBe(PRETTY.replace('opus', 'haiku'));
  });

  test('gives back the first bytes after an update', async () => {
    const text = '{"hooks":{"Stop":[],"Interrupt":[]}}';
    const box = sandboxWith(text, '2.1.150');
    await install(claude, box);
    box.setClaude('echo 2.1.358');
    expect((await install(claude, box)).action).toBe('updated');
    uninstall(claude, box);
    expect(box.read()).toBe(text);
  });

  test('needs nothing from the Codemux home', async () => {
    const box = sandboxWith(PRETTY);
    await install(claude, box);
    rmSync(box.paths.home, { recursive: true });
    uninstall(claude, box);
    expect(box.read()).toBe(PRETTY);
  });
});

describe('a file that must not be edited', () => {
  test.each([
    ['is cut short', '{\n  "model": "opus",\n  "hooks": {', /line 3: not valid JSON \(close brace expected\)/],
    ['lacks a comma', '{\r\n"a": 1\r\n"b": 2}', /line 3: not valid JSON \(comma expected\)/],
    ['is a list', '\n[]', /line 2: the settings must be an object/],
    ['has a list for hooks', '{\n"hooks": []}', /line 2: "hooks" must be an object/],
    ['has an object for an event', '{"hooks": {\n"Stop": {}}}', /line 2: "Stop" must be an array/],
    ['has hooks twice', '{"hooks": {},\n"hooks": {}}', /line 2: "hooks" is given twice/],
    ['is in Latin-1', Buffer.from('{\n"name": "é"}', 'latin1'), /encoding is not UTF-8/],
    ['is in UTF-16', Buffer.from('\uFEFF{}', 'utf16le'), /encoding is not UTF-8/],
    ['is in UTF-16 with no byte-order mark', Buffer.from('{}', 'utf16le'), /encoding may not be UTF-8/],
  ])('is reported with its line when it %s', async (_case, content, message) => {
    const box = sandboxWith(content);
    await expect(install(claude, box)).rejects.toThrow(message);
    expect(await status(claude, box)).toMatchObject({ state: 'unreadable', problem: expect.stringMatching(message) });
    expect(readFileSync(box.settings)).toEqual(Buffer.from(content));
  });

  test('is refused when read-only, unless it needs no change', async () => {
    const box = sandboxWith(PRETTY);
    chmodSync(box.settings, 0o444);
    await expect(install(claude, box)).rejects.toThrow(/read-only/);
    expect(box.read()).toBe(PRETTY);

    chmodSync(box.settings, 0o644);
    await install(claude, box);
    chmodSync(box.settings, 0o444);
    expect((await install(claude, box)).action).toBe('unchanged');
    expect(() => uninstall(claude, box)).toThrow(/read-only/);
  });

  test('is refused when it is a folder or a loop of links', async () => {
    const [folder, loop] = [sandbox(), sandbox()];
    mkdirSync(folder.settings, { recursive: true });
    await expect(install(claude, folder)).rejects.toThrow(/not a regular file/);
    mkdirSync(path.dirname(loop.settings));
    symlinkSync('settings.json', loop.settings);
    await expect(install(claude, loop)).rejects.toThrow(/symbolic links/);
  });

  test('is not replaced when another program has written it since it was read', () => {
    const box = sandboxWith('{}');
    const config = readConfig(box.settings);
    box.write(box.settings, PRETTY);
    expect(replaceConfig(config, '{"hooks":{}}')).toBe(false);
    expect(box.read()).toBe(PRETTY);
  });
});

describe('the record of an install', () => {
  async function installedWithRecord(content) {
    const box = sandboxWith(PRETTY);
    await install(claude, box);
    const folder = path.join(box.paths.hooks, 'installed');
    const record = path.join(folder, readdirSync(folder)[0]);
    box.write(record, content);
    return { box, record };
  }

  test('is set aside when damaged', async () => {
    const { box, record } = await installedWithRecord('{"vers');
    uninstall(claude, box);
    const aside = readdirSync(path.dirname(record)).find((name) => name.includes('.damaged-'));
    expect([box.read(), box.read(path.join(path.dirname(record), aside))]).toEqual([PRETTY, '{"vers']);
  });

  test('still removes the folder when it is from before folders had records', async () => {
    const box = sandbox();
    await install(claude, box);
    const folder = path.join(box.paths.hooks, 'installed');
    const record = path.join(folder, readdirSync(folder)[0]);
    box.write(record, JSON.stringify({ ...JSON.parse(box.read(record)), had_folder: false }));
    rmSync(path.join(box.paths.hooks, 'folders'), { recursive: true });
    uninstall(claude, box);
    expect(Object.keys(box.tree())).toEqual(['bin']);
  });

  test('is refused, untouched, when it is from a newer version', async () => {
    const { box, record } = await installedWithRecord('{"version":2}');
    expect(() => uninstall(claude, box)).toThrow(/newer Codemux/);
    expect(box.read(record)).toBe('{"version":2}');
  });
});

describe('Claude Code', () => {
  test('is found in CLAUDE_CONFIG_DIR', async () => {
    const box = sandbox();
    await install(claude, { ...box, env: { ...box.env, CLAUDE_CONFIG_DIR: path.join(box.home, 'work') } });
    expect(box.events(path.join(box.home, 'work', 'settings.json'))).toContain('Stop');
    expect(existsSync(box.settings)).toBe(false);
  });

  test.each([
    ['echo "2.1.358 (Claude Code)"', 14],
    ['echo "2.1.1000 (Claude Code)"', 14],
    ['echo "2.1.357 (Claude Code)"', 13],
    ['echo "Using node 22.1.0"; echo "2.1.150 (Claude Code)"', 13],
    ['echo "2.1.99 (Claude Code)"', 9],
    ['echo "2.0.0 (Claude Code)"', 8],
    ['echo "9.9.9"; exit 1', 13],
    ['read -r answer', 13],
  ])('gets only the events it knows when it is `%s`', async (script, count) => {
    const box = sandbox();
    box.setClaude(script);
    await install(claude, box);
    expect(box.events()).toHaveLength(count);
    expect(box.events().includes('Interrupt')).toBe(count === 14);
  });

  test.each(['2.0.0', '2.1.150', '2.1.358'])('keeps the events of %s while it cannot be found', async (version) => {
    const box = sandbox(version);
    await install(claude, box);
    rmSync(box.bin, { recursive: true });
    expect((await install(claude, box)).action).toBe('unchanged');
  });

  test('loses an event that it no longer knows after a downgrade', async () => {
    const box = sandbox();
    await install(claude, box);
    box.setClaude('echo 2.1.150');
    expect((await status(claude, box)).state).toBe('outdated');
    await install(claude, box);
    expect(box.events()).not.toContain('Interrupt');
  });

  test.each([
    ['// mine\n{}', 'ignored', /comments/],
    ['{"model":"opus",}', 'ignored', /trailing comma/],
    ['{"disableAllHooks":true}', 'ignored', /disableAllHooks/],
    ['\uFEFF{}', 'installed', /^null$/],
  ])('is reported to treat the hooks in %j as %s', async (text, state, problem) => {
    const box = sandboxWith(text);
    expect(String((await install(claude, box)).problem)).toMatch(problem);
    expect((await status(claude, box)).state).toBe(state);
  });
});
