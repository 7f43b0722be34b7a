// The demo's home: one temporary folder that holds all of its files, and is removed when the demo ends.
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import path from 'node:path';
import { SETTINGS_VERSION } from '../../../protocol/settings';
import { shellQuote } from '../../../protocol/text';
import { type HomePaths, homePaths } from '../../system/home';
import { MANIFEST } from './manifest';

export interface DemoHome {
  root: string;
  paths: HomePaths;
  env: Record<string, string>;
}

/**
 * The variables that a window, a shell and Electron's first download need. Any other variable might name a file of the
 * user's.
 */
const PASSED_ON = new RegExp(
  `^(${[
    'USER|LOGNAME|TZ|LANG|LANGUAGE|LC_.*',
    'DISPLAY|WAYLAND_DISPLAY|DBUS_SESSION_BUS_ADDRESS|XDG_(RUNTIME_DIR|SESSION_TYPE|CURRENT_DESKTOP)|GDK_.*|LD_LIBRARY_PATH',
    'ELECTRON_(OVERRIDE_DIST_PATH|MIRROR|GET_USE_PROXY|OZONE_PLATFORM_HINT)|(HTTPS?|NO)_PROXY|NODE_EXTRA_CA_CERTS',
    'SystemRoot|SystemDrive|windir|ComSpec|PATHEXT|ProgramFiles',
  ].join('|')})$`,
  'i',
);

/** Returns the names of the files. */
export function writeFiles(folder: string, files: Record<string, string>, mode = 0o600): string[] {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), content, { mode });
  }
  return Object.keys(files);
}

export function makeHome(): DemoHome {
  // macOS's temporary folder has a path too long for sockets, which would then be created outside the demo's home. So
  // /tmp is used there.
  const root = realpathSync(mkdtempSync(path.join(process.platform === 'darwin' ? '/tmp' : tmpdir(), 'codemux-demo-')));
  const paths = homePaths(path.join(root, '.codemux'));
  const each = (names: string, value: string) => names.split(' ').map((name) => [name, value]);
  const env = Object.fromEntries([
    ...Object.entries(process.env).filter(([name]) => PASSED_ON.test(name)),
    ...each('HOME USERPROFILE CFFIXED_USER_HOME APPDATA LOCALAPPDATA', root),
    ...each('TMPDIR TEMP TMP', path.join(root, '.tmp')),
    ['CODEMUX_HOME', paths.home],
    // The demo's own gh must come first. The user's could find their sign-in in the desktop's keyring.
    ['PATH', [paths.bin, process.env.PATH].join(path.delimiter)],
    // The display is still the user's, and its X11 authority file is in their real home.
    ['XAUTHORITY', process.env.XAUTHORITY ?? path.join(homedir(), '.Xauthority')],
    ['GSETTINGS_BACKEND', 'memory'],
    ['GIT_CONFIG_NOSYSTEM', '1'],
    ['SHELL', 'bash'],
  ]);
  return { root, paths, env };
}

export function populateHome({ root, paths, env }: DemoHome, distFolder: string): void {
  const searchPath = shellQuote(env.PATH ?? '');
  writeFiles(root, {
    '.tmp/.keep': '',
    '.profile': `export PATH=${searchPath} BASH_SILENCE_DEPRECATION_WARNING=1\n. ~/.bashrc\n`,
    '.bashrc': "PS1='\\w $ '\n",
    '.hushlogin': '',
    '.gitconfig': '[user]\nname = Codemux demo\nemail = demo@example.com\n',
  });
  writeFiles(paths.home, { 'settings.json': JSON.stringify({ version: SETTINGS_VERSION, register_hooks: false }) });
  writeFiles(paths.manifests, { 'scripted.json': JSON.stringify(MANIFEST, null, 2) });

  // Like `codemux` itself, these run on the app's own runtime, so that the demo needs no Node.
  const commands = { scripted: ['scripted.cjs'], gh: ['scripted-gh.cjs'], node: [] };
  for (const [name, bundles] of Object.entries(commands)) {
    const run = [process.execPath, ...bundles.map((bundle) => path.join(distFolder, bundle))];
    const files = {
      [name]: `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec ${run.map(shellQuote).join(' ')} "$@"\n`,
      [`${name}.cmd`]: `@echo off\r\nsetlocal\r\nset ELECTRON_RUN_AS_NODE=1\r\n"${run.join('" "')}" %*\r\n`,
    };
    writeFiles(paths.bin, files, 0o700);
  }
}
