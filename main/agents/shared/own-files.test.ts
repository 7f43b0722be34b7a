// Whether an agent will ask about trusting a folder. The rules are those that the real ones were seen to follow.
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '../../system/temp.fixture';
import { definitionOf } from '../definitions';

function home() {
  const HOME = tempFolder();
  const at = (name) => path.join(HOME, name);
  const write = (name, text) => {
    mkdirSync(path.dirname(at(name)), { recursive: true });
    writeFileSync(at(name), text);
  };
  write('tree/.git', `gitdir: ${at('app')}/.git/worktrees/tree\n`);
  const asks = (agent, folder, { env, argv = [agent] } = {}) =>
    definitionOf(agent)?.adapter.asksForTrust({ argv, cwd: at(folder), env: { HOME, ...env } });
  return { at, write, asks };
}

test('Copilot trusts what is under a trusted folder, and its worktrees', () => {
  const { at, write, asks } = home();
  expect(asks('copilot', 'app')).toBe(true);
  write('.copilot/config.json', `\ufeff// Managed by Copilot\r\n${JSON.stringify({ trustedFolders: [at('app')] })}`);
  const folders = ['app', 'app/src', 'tree/src', 'apple', '.'];
  expect(folders.filter((folder) => asks('copilot', folder))).toEqual(['apple', '.']);
  expect(asks('copilot', 'app', { env: { COPILOT_HOME: at('other') } })).toBe(true);
});

test('Gemini asks about any folder that has no rule, worktrees too, unless asking is off', () => {
  const { at, write, asks } = home();
  const rules = { [at('app')]: 'TRUST_FOLDER', [at('all/one')]: 'TRUST_PARENT', [at('bad')]: 'DO_NOT_TRUST' };
  write('.gemini/trustedFolders.json', JSON.stringify(rules));
  expect(['app/src', 'all/two', 'bad', 'tree'].filter((folder) => asks('gemini', folder))).toEqual(['tree']);
  expect(asks('gemini', 'tree', { argv: ['gemini', '--skip-trust'] })).toBe(false);
  write('.gemini/settings.json', '{"security": {"folderTrust": {"enabled": false}}}');
  expect(asks('gemini', 'tree')).toBe(false);
});
