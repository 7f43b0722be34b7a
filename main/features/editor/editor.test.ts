import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync, symlinkSync } from 'node:fs';
import { homedir, hostname } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { write } from '../../git/repositories.fixture';
import { tempFolder } from '../../system/temp.fixture';
import { chooseEditor } from './choose-editor';
import { reveal } from './desktop-programs';
import { findFile } from './find-file';

/** A PATH with these programs, each of which logs its name and its arguments. */
function machineWith(...programs) {
  const bin = tempFolder();
  const log = path.join(bin, 'log');
  for (const name of programs) chmodSync(write(bin, name, `#!/bin/sh\necho "\${0##*/} $*" >> ${log}\n`), 0o755);
  function choose(setting = '', variables = {}, occasion = {}) {
    const usual = { isFolder: false, isRemote: false, hasScreen: true };
    const editor = chooseEditor(setting, { PATH: bin, ...variables }, { ...usual, ...occasion });
    const words = [...editor.command, ...editor.argsFor({ file: '/a.ts', line: 3, column: 7 })];
    return `${editor.inTerminal ? 'pane' : 'window'}: ${words.join(' ').replace(`${bin}/`, '')}`;
  }
  return { bin, choose, logged: () => readFileSync(log, 'utf8') };
}

test('the setting comes first, then $VISUAL, $EDITOR, and what is installed', () => {
  const { choose } = machineWith('code', 'zed', 'idea', 'nano', 'vim');
  expect(choose('idea', { VISUAL: 'zed' })).toBe('window: idea --line 3 --column 7 /a.ts');
  expect(choose('', { VISUAL: 'zed --wait', EDITOR: 'nano' })).toBe('window: zed /a.ts:3:7');
  expect(choose('', { VISUAL: 'uninstalled', EDITOR: 'nano -w' })).toBe('pane: nano -w +3,7 /a.ts');
  expect(choose()).toBe('window: code --goto /a.ts:3:7');
});

test('an editor that does not suit is passed over', () => {
  const { choose } = machineWith('code', 'nano', 'vim');
  const vim = 'pane: vim --literal +call cursor(3,7) /a.ts';
  expect(choose('code', {}, { isRemote: true })).toBe(vim);
  expect(choose('', {}, { hasScreen: false })).toBe(vim);
  expect(choose('', { EDITOR: 'nano' }, { isFolder: true })).toMatch('window: code');
});

test('a command may have spaces, quotes and options, or be a link to a known editor', () => {
  const { bin, choose } = machineWith('My Editor/edit', 'emacs', 'vim.basic');
  symlinkSync('vim.basic', path.join(bin, 'editor'));
  expect(choose(`${bin}/My Editor/edit`)).toBe('window: My Editor/edit /a.ts');
  expect(choose('', { EDITOR: `"${bin}/My Editor/edit" -a ''` })).toBe('pane: My Editor/edit -a  /a.ts');
  expect(choose('emacs -nw')).toBe('pane: emacs -nw +3:7 /a.ts');
  expect(choose('editor')).toMatch('pane: editor --literal +call');
});

test('with no editor, or with one that might run the file, the error gives the remedy', () => {
  const { choose } = machineWith('xdg-open');
  expect(() => choose('', { EDITOR: 'xdg-open' })).toThrow(/no editor was found; install one .* Settings/);
  expect(() => choose('xdg-open')).toThrow('might run the file; change the editor in Settings');
  expect(() => choose('cdoe -n')).toThrow('cdoe is not an executable on your PATH; change the editor in Settings');
  expect(() => machineWith('code').choose('', {}, { isRemote: true })).toThrow('no terminal editor');
});

test.runIf(process.platform === 'linux')('Reveal selects the file, or else opens only its folder', async () => {
  const { bin, logged } = machineWith('dbus-send', 'xdg-open');
  const file = write(bin, 'a, b/run.desktop');
  await expect(reveal(file, { PATH: bin })).rejects.toThrow('without a desktop');
  await reveal(file, { PATH: bin, DISPLAY: ':9' });
  expect(logged()).toBe(`xdg-open ${bin}/a, b\n`);
  await reveal(file, { PATH: bin, DISPLAY: ':9', DBUS_SESSION_BUS_ADDRESS: 'unix:path=none' });
  expect(logged()).toMatch(/\ndbus-send .*ShowItems array:string:file:.*\/a%2C%20b\/run\.desktop string:\n$/);
  await expect(reveal(file, { PATH: tempFolder(), DISPLAY: ':9' })).rejects.toThrow('no file manager');
});

test('a path is found as programs print it, and only if it is a file on this machine', async () => {
  const folder = tempFolder();
  const file = write(folder, 'src/my é.ts');
  execFileSync('mkfifo', [path.join(folder, 'pipe')]);
  const { href, pathname } = pathToFileURL(file);
  const fromHome = `~/${path.relative(homedir(), file)}`;
  const addresses = [href, `file://localhost${pathname}`, `file://${hostname()}${pathname}`];
  for (const written of [file, 'src/my é.ts', './src/my\\ é.ts', 'b/src/my é.ts', fromHome, ...addresses]) {
    expect(await findFile(['missing', written], folder), written).toEqual({ index: 1, path: file });
  }
  const others = ['src', 'pipe', `file://elsewhere.test${pathname}`, 'file:///%zz', 'a\0b', 'x'.repeat(4000)];
  expect(await findFile(others, folder)).toBeNull();
});
