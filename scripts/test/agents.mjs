// Installs the real agents that the tests run.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';

/** @param {string} lockFile @returns {Record<string, { version?: string, dev?: true, optional?: true, devOptional?: true }>} */
const packagesIn = (lockFile) => (existsSync(lockFile) ? JSON.parse(readFileSync(lockFile, 'utf8')).packages : {});

/** @param {string} folder @param {boolean} withDev */
function isInstalled(folder, withDev) {
  // npm writes this file last, so an interrupted install has none.
  const installed = packagesIn(path.join(folder, 'node_modules/.package-lock.json'));
  return Object.entries(packagesIn(path.join(folder, 'package-lock.json')))
    .filter(([name, { dev, optional, devOptional }]) => name && !optional && (withDev || !(dev || devOptional)))
    .every(([name, { version }]) => installed[name]?.version === version);
}

/** @param {string} folder @param {string[]} options @returns {string[]} */
function install(folder, options) {
  if (isInstalled(folder, !options.includes('--omit=dev'))) return [];
  console.log(`Installing the agents in ${folder}…`);
  const args = ['ci', ...options, '--prefer-offline', '--no-audit', '--no-fund', '--loglevel=error'];
  if (spawnSync('npm', args, { cwd: folder, stdio: 'inherit' }).status === 0) return [];
  return [`The agents could not be installed. Run: ${['npm ci --prefix', folder, ...options].join(' ')}`];
}

/**
 * @param {string[]} projects
 * @param {boolean} full Whether the tests tagged `@full` run too.
 * @returns {string[]} What went wrong, if anything. The tests of an agent that is absent skip themselves.
 */
export function installAgents(projects, full) {
  // No test that runs on Windows needs one.
  if (process.platform === 'win32' || projects.length === 0) return [];
  const needsAll = full || projects.includes('agents') || projects.includes('agents-window');
  const problems = install('e2e/agents', [needsAll ? '--include=dev' : '--omit=dev']);
  // OpenClaw's install script refuses an older Node, and OpenClaw's first start does the script's work.
  return projects.includes('agents') ? [...problems, ...install('e2e/openclaw', ['--ignore-scripts'])] : problems;
}
