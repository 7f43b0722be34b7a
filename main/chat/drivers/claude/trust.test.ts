import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { tempFolder } from '../../../system/temp.fixture';
import { settingSourcesFor } from './trust';

function home() {
  const HOME = realpathSync(tempFolder());
  const at = (name) => path.join(HOME, name);
  const write = (name, text = '') => {
    mkdirSync(path.dirname(at(name)), { recursive: true });
    writeFileSync(at(name), text);
  };
  const trust = (folder, file = '.claude.json') =>
    write(file, JSON.stringify({ projects: { [at(folder)]: { hasTrustDialogAccepted: true } } }));
  function loads(folder, env = {}) {
    const emit = vi.fn();
    mkdirSync(at(folder), { recursive: true });
    const isLoaded = settingSourcesFor({ cwd: at(folder), env: { HOME, ...env }, emit }).includes('project');
    expect(emit).toHaveBeenCalledTimes(isLoaded ? 0 : 1);
    return isLoaded;
  }
  write('.claude/settings.json');
  return { at, write, trust, loads };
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
