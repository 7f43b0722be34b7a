// Codemux edits agents' configuration in the home folder, so no test may see the real one, nor the user's keys.
import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { onPath } from './hosts.mjs';

const SYSTEM_PATH = ['/usr/local/bin', '/opt/homebrew/bin', '/usr/bin', '/bin', '/usr/sbin', '/sbin'];
const HARMLESS =
  /^(CI|FUZZ_(SEED|SCALE)|TERM|NO_COLOR|FORCE_COLOR|TMPDIR|DISPLAY|ELECTRON_OVERRIDE_DIST_PATH|AGENTS_NODE)$/;
const NEEDED_BY_WINDOWS = /^(SystemRoot|SystemDrive|windir|ComSpec|PATHEXT|TEMP|TMP)$/i;
const NEEDED_BY_NPM =
  /^(npm_config_(cache|userconfig|globalconfig|registry|offline)|(https?|no)_proxy|NODE_EXTRA_CA_CERTS)$/i;

/** @param {RegExp} names */
const inherited = (names) => Object.fromEntries(Object.entries(process.env).filter(([name]) => names.test(name)));

/**
 * @param {string} scratch
 * @returns {NodeJS.ProcessEnv}
 */
export function runnerEnvironment(scratch) {
  const home = path.join(scratch, 'home');
  mkdirSync(home);
  const common = { ...inherited(HARMLESS), HOME: home };
  if (process.platform === 'win32') {
    return { ...common, ...inherited(NEEDED_BY_WINDOWS), USERPROFILE: home, PATH: process.env.PATH };
  }
  const powerShell = onPath('pwsh');
  const folders = [path.dirname(process.execPath), ...SYSTEM_PATH, ...(powerShell ? [path.dirname(powerShell)] : [])];
  return {
    ...common,
    PATH: folders.join(path.delimiter),
    SHELL: '/bin/bash',
    LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8',
    // X clients look for the display's key in HOME by default, and HOME has changed.
    XAUTHORITY: process.env.XAUTHORITY ?? path.join(homedir(), '.Xauthority'),
    // Passed as one JSON value, so that only the tests that install Codemux use the user's registry, cache and proxy.
    NPM_ENVIRONMENT: JSON.stringify(inherited(NEEDED_BY_NPM)),
  };
}
