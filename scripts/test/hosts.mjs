// Finds what the tests open a window in: Electron, which needs a display, and Chromium, which does not.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';

/**
 * @typedef {object} Hosts
 * @property {string | undefined} chromium
 * @property {string[]} displayCommand A prefix for a command, which gives that command a display.
 * @property {Record<string, string>} obstacles Why a Playwright project cannot run, by its name.
 */

const DOWNLOADS_WITHIN_MS = 300_000;
const LINUX = process.platform === 'linux';
const DEBIAN_PACKAGES = ['chromium', 'xvfb', 'xauth'];
const APT_COMMAND = `sudo apt-get install ${DEBIAN_PACKAGES.join(' ')}`;
// The headless shell is first, because a full browser loads its own interface again for each test.
const CHROMIUM_NAMES = [
  'chromium-headless-shell',
  'chromium',
  'google-chrome',
  'google-chrome-stable',
  'chromium-browser',
];
const MAC_CHROMIUMS = ['Google Chrome', 'Chromium'].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`);

/** @param {string} project */
export const usesElectron = (project) => project === 'electron' || project === 'agents-window';

/** @param {string} name */
export function onPath(name) {
  const folders = process.env.PATH?.split(path.delimiter) ?? [];
  return folders.map((folder) => path.join(folder, name)).find(existsSync);
}

function findChromium() {
  const { CHROMIUM_PATH } = process.env;
  const candidates = CHROMIUM_PATH ? [CHROMIUM_PATH] : [...CHROMIUM_NAMES.map(onPath), ...MAC_CHROMIUMS];
  return candidates.find((file) => file && existsSync(file));
}

/** Electron's package downloads its binary on first use, and is noisy when that fails. */
function findElectron() {
  const { status, stdout } = spawnSync(process.execPath, ['--print', 'require("electron")'], {
    encoding: 'utf8',
    timeout: DOWNLOADS_WITHIN_MS,
  });
  return status === 0 ? stdout.trim().split('\n').at(-1) : undefined;
}

/** Undefined when Electron cannot start, which on Linux means that libraries are missing. @param {string} electron */
function versionOf(electron) {
  const { status, stdout } = spawnSync(electron, ['--print', 'process.versions.electron'], {
    encoding: 'utf8',
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
  });
  return status === 0 ? stdout.trim() : undefined;
}

/** @returns {string[] | undefined} */
function findDisplayCommand() {
  if (!LINUX || process.env.DISPLAY) return [];
  const xvfbRun = onPath('xvfb-run');
  return xvfbRun && onPath('xauth') ? [xvfbRun, '--auto-servernum', '--server-args=-screen 0 1920x1080x24'] : undefined;
}

function installDebianPackages() {
  console.log(`Installing ${DEBIAN_PACKAGES.join(', ')}…`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  for (const args of [['update'], ['install', '--no-install-recommends', ...DEBIAN_PACKAGES]]) {
    spawnSync('apt-get', ['-qq', ...args], { env, stdio: ['ignore', 'ignore', 'inherit'] });
  }
}

/** @param {string | undefined} electron */
function electronObstacle(electron) {
  if (!electron) return 'Electron could not be downloaded. To see why, run: npx install-electron';
  if (!existsSync(electron)) return `Electron is not at ${electron}. Check ELECTRON_OVERRIDE_DIST_PATH.`;
  // Chromium's package brings the libraries that Electron needs.
  if (!versionOf(electron)) return `Electron cannot start. Run: ${LINUX ? APT_COMMAND : 'npm ci'}`;
  return findDisplayCommand() ? undefined : `There is no display. Run: ${APT_COMMAND}`;
}

function chromiumObstacle() {
  if (findChromium()) return undefined;
  if (process.env.CHROMIUM_PATH) return `Chromium is not at ${process.env.CHROMIUM_PATH}. Check CHROMIUM_PATH.`;
  return `Chromium was not found. Run: ${LINUX ? APT_COMMAND : 'brew install --cask google-chrome'}`;
}

/**
 * @param {string[]} projects
 * @returns {Hosts}
 */
export function findHosts(projects) {
  const electron = projects.some(usesElectron) ? findElectron() : undefined;
  // No browser test runs on Windows, with Chromium or without.
  const windowed = projects.filter(
    (name) => usesElectron(name) || (name === 'browser' && process.platform !== 'win32'),
  );
  const findObstacles = () =>
    windowed.flatMap((name) => {
      const obstacle = usesElectron(name) ? electronObstacle(electron) : chromiumObstacle();
      return obstacle ? [[name, obstacle]] : [];
    });

  let obstacles = findObstacles();
  const hasNoWindow = windowed.length > 0 && obstacles.length === windowed.length;
  if (hasNoWindow && process.getuid?.() === 0 && onPath('apt-get')) {
    installDebianPackages();
    obstacles = findObstacles();
  }
  const version = electron && versionOf(electron);
  if (version) console.log(`Testing on Electron ${version}.`);
  return {
    chromium: findChromium(),
    displayCommand: findDisplayCommand() ?? [],
    obstacles: Object.fromEntries(obstacles),
  };
}
