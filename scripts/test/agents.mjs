// Installs the real agents that the tests run.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import path from 'node:path';

const FOLDER = 'e2e/agents';

/** @param {string} file */
const changedAt = (file) => statSync(path.join(FOLDER, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** @returns {string[]} What went wrong, if anything. The tests of an agent that is absent skip themselves. */
export function installAgents() {
  // No test that runs on Windows needs one.
  if (process.platform === 'win32') return [];
  // npm writes this file last, so an interrupted install has none.
  if (changedAt('node_modules/.package-lock.json') >= changedAt('package-lock.json')) return [];
  console.log(`Installing the agents in ${FOLDER}…`);
  const { status } = spawnSync('npm', ['ci', '--prefer-offline', '--no-audit', '--no-fund', '--loglevel=error'], {
    cwd: FOLDER,
    stdio: 'inherit',
  });
  return status === 0 ? [] : [`The agents could not be installed. Run: npm ci --prefix ${FOLDER}`];
}
