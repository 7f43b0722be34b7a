// Builds after `npm ci`, before `npm pack`, and in the clone that npm makes to install from a git URL.
//
// For a global install from git, npm runs an inner `npm install` in that clone to fetch the build's tools. But the
// inner one inherits --global, so it fetches nothing, and links the short-lived clone over the package being installed.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, lstatSync, readdirSync, realpathSync, renameSync, unlinkSync } from 'node:fs';
import path from 'node:path';

const { _PACOTE_NO_PREPARE_: isInnerInstall, npm_config_global_prefix: prefix = '', npm_execpath = '' } = process.env;

/** @param {string[]} args */
const node = (...args) => execFileSync(process.execPath, args, { stdio: 'inherit' });

function undoGlobalLink() {
  const modules = path.join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules');
  const installed = path.join(modules, 'codemux');
  if (!existsSync(installed) || !lstatSync(installed).isSymbolicLink()) return;
  const setAside = readdirSync(modules).find((name) => name.startsWith('.codemux-'));
  if (!setAside || realpathSync(installed) !== realpathSync('.')) return;
  unlinkSync(installed);
  renameSync(path.join(modules, setAside), installed);
  // The outer install goes on unpacking dependencies meanwhile, and some may have come through the link.
  if (existsSync('node_modules')) cpSync('node_modules', path.join(installed, 'node_modules'), { recursive: true });
}

if (isInnerInstall) {
  // npm runs this script again before it packs the clone, so the build can wait.
  undoGlobalLink();
} else {
  if (!existsSync('node_modules/esbuild')) {
    node(npm_execpath, 'ci', '--global=false', '--prefix=.', '--include=dev', '--ignore-scripts', '--prefer-offline');
  }
  node('scripts/build.mjs');
}
