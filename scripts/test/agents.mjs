// Installs the real agents that the tests run.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import path from 'node:path';

/** @param {string} folder @param {string[]} [options] @returns {string[]} */
function install(folder, options = []) {
  /** @param {string} file */
  const changedAt = (file) => statSync(path.join(folder, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  // npm writes this file last, so an interrupted install has none.
  if (changedAt('node_modules/.package-lock.json') >= changedAt('package-lock.json')) return [];
  console.log(`Installing the agents in ${folder}…`);
  const args = ['ci', ...options, '--prefer-offline', '--no-audit', '--no-fund', '--loglevel=error'];
  if (spawnSync('npm', args, { cwd: folder, stdio: 'inherit' }).status === 0) return [];
  return [`The agents could not be installed. Run: ${['npm ci --prefix', folder, ...options].join(' ')}`];
}

/**
 * @param {string[]} projects
 * @returns {string[]} What went wrong, if anything. The tests of an agent that is absent skip themselves.
 */
export function installAgents(projects) {
  // No test that runs on Windows needs one.
  if (process.platform === 'win32' || projects.length === 0) return [];
  const problems = install('e2e/agents');
  // OpenClaw's install script refuses an older Node, and OpenClaw's first start does the script's work.
  return projects.includes('agents') ? [...problems, ...install('e2e/openclaw', ['--ignore-scripts'])] : problems;
}
