// What running Vitest and running Playwright have in common.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';

/**
 * @typedef {object} Run
 * @property {string[]} filters Parts of file names.
 * @property {boolean} full Whether to run the tests tagged `@full` too.
 * @property {string} scratch A folder that is removed afterwards.
 * @property {NodeJS.ProcessEnv} env
 */

/**
 * @typedef {object} Outcome
 * @property {string} project
 * @property {string} name
 * @property {'passed' | 'failed' | 'skipped'} status
 * @property {string} [reason] Why it was skipped.
 */

export const NEEDS_POSIX_SHELL = 'They need a POSIX shell, which Windows lacks.';

/**
 * @template Report
 * @param {object} runner
 * @param {string} runner.name
 * @param {string[]} runner.command
 * @param {NodeJS.ProcessEnv} runner.env
 * @param {string} runner.reportFile Where the command writes its report, as JSON.
 * @param {(report: Report) => Outcome[]} runner.outcomesOf
 * @param {boolean} [runner.quiet] Shows only its errors.
 * @returns {Promise<Outcome[]>}
 */
export async function collectOutcomes({ name, command, env, reportFile, outcomesOf, quiet }) {
  const [file = '', ...args] = command;
  const child = spawn(file, args, { env, stdio: ['ignore', quiet ? 'ignore' : 'inherit', 'inherit'] });
  const [code, signal] = await once(child, 'exit');
  const outcomes = existsSync(reportFile) ? outcomesOf(JSON.parse(readFileSync(reportFile, 'utf8'))) : [];
  if (code === 0 || outcomes.some(({ status }) => status === 'failed')) return outcomes;
  // A file that does not load, or an error outside any test, appears in no test's result.
  return [...outcomes, { project: name, name: `ended with ${signal ?? `code ${code}`}; see above`, status: 'failed' }];
}
