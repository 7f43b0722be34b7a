// Installs the newest release of each agent, in a folder apart from the pinned ones.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';

/** @import { Outcome } from './runner.mjs' */

export const LATEST_FOLDER = path.resolve('node_modules/.cache/latest-agents');

/**
 * Prints the versions. Throws if the registry cannot be reached.
 * @param {NodeJS.ProcessEnv} runnerEnv Its home is a throw-away one, so the agents' install scripts never see the user's.
 * @returns {Outcome[]} A failure for each release that cannot be installed, since its skipped tests would look like a pass.
 */
export function installLatestAgents(runnerEnv) {
  const env = { ...runnerEnv, ...JSON.parse(runnerEnv.NPM_ENVIRONMENT ?? '{}') };
  /** @param {string[]} args */
  const npm = (...args) =>
    execFileSync('npm', [...args, '--loglevel=error', '--no-update-notifier'], {
      cwd: LATEST_FOLDER,
      env,
      encoding: 'utf8',
      stdio: [0, 'pipe', 2],
    });
  /** @type {{ dependencies: Record<string, string>, devDependencies: Record<string, string> }} */
  const { devDependencies, ...pinned } = JSON.parse(readFileSync('e2e/agents/package.json', 'utf8'));
  mkdirSync(LATEST_FOLDER, { recursive: true });

  console.log('Agent'.padEnd(34), 'Pinned'.padEnd(10), 'Newest');
  /** @type {Record<string, string>} */
  const dependencies = {};
  for (const [name, version] of Object.entries({ ...pinned.dependencies, ...devDependencies })) {
    // An alias is an old release that is tested on purpose.
    if (version.startsWith('npm:')) continue;
    const newest = npm('view', `${name}@latest`, 'version').trim();
    dependencies[name] = newest;
    console.log(name.padEnd(34), version.padEnd(10), newest === version ? 'the same' : newest);
  }

  console.log(`Installing them in ${path.relative('.', LATEST_FOLDER)}…`);
  writeFileSync(path.join(LATEST_FOLDER, 'package.json'), JSON.stringify({ ...pinned, dependencies }, null, 2));
  // The install scripts run one by one, so that one broken release does not keep the others from being tested.
  npm('install', '--ignore-scripts', '--no-audit', '--no-fund');
  return Object.entries(dependencies).flatMap(([name, version]) => {
    try {
      npm('rebuild', name);
      return [];
    } catch {
      rmSync(path.join(LATEST_FOLDER, 'node_modules', name), { recursive: true, force: true });
      return { project: 'npm', name: `${name} ${version} could not be installed; see above`, status: 'failed' };
    }
  });
}
