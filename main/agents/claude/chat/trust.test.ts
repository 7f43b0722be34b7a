import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { FolderTrust } from '../../../panes/chat/folder-trust';
import { Notices } from '../../../system/notices';
import { tempFolder } from '../../../system/temp.fixture';
import { projectSettingsFor } from './trust';

function home() {
  const HOME = realpathSync(tempFolder());
  const at = (name) => path.join(HOME, name);
  const write = (name, text = '') => {
    mkdirSync(path.dirname(at(name)), { recursive: true });
    writeFileSync(at(name), text);
  };
  const trust = (folder, file = '.claude.json') =>
    write(file, JSON.stringify({ projects: { [at(folder)]: { hasTrustDialogAccepted: true } } }));
  const given = new FolderTrust(at('trust.json'), 'claude', new Notices());
  function start(folder, env = {}) {
    const emit = vi.fn();
    mkdirSync(at(folder), { recursive: true });
    const settings = projectSettingsFor({ cwd: at(folder), env: { HOME, ...env }, trust: given, emit });
    return { ...settings, offer: emit.mock.calls[0]?.[0].trust };
  }
  function loads(folder, env) {
    const { sources, offer } = start(folder, env);
    const isLoaded = sources.includes('project');
    expect(!offer).toBe(isLoaded);
    return isLoaded;
  }
  write('.claude/settings.json');
  return { at, write, trust, given, start, loads };
}

test("a folder's settings are left out, with a notice, until Claude's records trust it", () => {
  const { at, write, trust, loads } = home();
  write('app/.mcp.json');
  expect(['plain', 'app', 'app/src'].map((folder) => loads(folder))).toEqual([true, false, false]);
  trust('app');
  expect([loads('app'), loads('app/src'), loads('app', { CLAUDE_CONFIG_DIR: at('work') })]).toEqual([
    true,
    true,
    false,
  ]);
  trust('app', 'work/.claude.json');
  write('.claude.json', '{"projects":');
  expect([loads('app'), loads('app', { CLAUDE_CONFIG_DIR: at('work') })]).toEqual([false, true]);
});

test('trust reaches a worktree, but neither a repository within nor a folder that only says it is a worktree', () => {
  const { at, write, trust, loads } = home();
  const folders = ['tree', 'app/clone', 'pretender'];
  for (const folder of folders) write(`${folder}/.claude/settings.json`);
  for (const folder of ['tree', 'pretender']) write(`${folder}/.git`, `gitdir: ${at('app/.git/worktrees/tree')}\n`);
  write('app/.git/worktrees/tree/gitdir', `${at('tree/.git')}\n`);
  write('app/clone/.git/HEAD');
  trust('app');
  expect(folders.map((folder) => loads(folder))).toEqual([true, false, false]);
});

test("the user's own rules cost a folder nothing, and apply until they are deleted from its file", () => {
  const { at, write, given, start } = home();
  const save = (settings) => write('app/.claude/settings.local.json', JSON.stringify(settings));
  const permissions = { allow: ['Bash(make)'] };
  write('app/.git/HEAD');
  given.addRules(at('app'), ['Bash(make)', 'Bash(deleted)']);
  save({ permissions });
  expect(start('app/src')).toMatchObject({ sources: ['user', 'project', 'local'], offer: undefined });

  for (const shipped of [{ permissions: { allow: ['Bash(make)', 'Bash'] } }, { permissions, hooks: {} }]) {
    save(shipped);
    expect(start('app')).toMatchObject({ sources: ['user', 'project'], rules: ['Bash(make)'], offer: {} });
  }
  write('app/.mcp.json');
  expect(start('app')).toMatchObject({ sources: ['user'], rules: ['Bash(make)'] });
});

test('trust from a chat first shows the files, and then covers the project but no repository within it', () => {
  const { at, write, given, start, loads } = home();
  for (const folder of ['app', 'app/clone']) write(`${folder}/.git/HEAD`);
  write('app/.mcp.json', '{"mcpServers": {}}');
  write('app/.claude/skills/deploy/SKILL.md');
  const { offer } = start('app');
  expect(offer.asking().body.text).toBe('.claude/skills\n\n.mcp.json:\n{"mcpServers": {}}');
  given.trust(offer.folder);
  expect([offer.folder, loads('app/src'), loads('app/clone')]).toEqual([at('app'), true, false]);
});
