// Runs the unit tests.
import path from 'node:path';
import { collectOutcomes, NEEDS_POSIX_SHELL } from './runner.mjs';

/** @import { JsonTestResults } from 'vitest/node' */
/** @import { Outcome, Run } from './runner.mjs' */

/** Vitest reports no reason for a skip, and this is the only reason that the unit tests have. */
const SKIP_REASON = 'A program or a platform that they need is not here.';

/** @type {Outcome} */
const LEFT_OUT_ON_WINDOWS = {
  project: 'unit',
  name: 'all but main/status, main/panes/evidence and protocol',
  status: 'skipped',
  reason: NEEDS_POSIX_SHELL,
};

const NOT_TAGGED_FULL = /^(?!.*@full)/;

/**
 * @param {JsonTestResults} report
 * @returns {Outcome[]}
 */
const outcomesOf = (report) =>
  report.testResults.flatMap(({ name: file, assertionResults }) =>
    assertionResults.map(({ fullName, status }) => ({
      project: 'unit',
      name: `${path.relative('.', file)} › ${fullName}`,
      ...(status === 'passed' || status === 'failed' ? { status } : { status: 'skipped', reason: SKIP_REASON }),
    })),
  );

/** @param {Run} run */
export async function runVitest({ filters, full, scratch, env }) {
  const reportFile = path.join(scratch, 'vitest.json');
  const options = ['--passWithNoTests', '--reporter=default', '--reporter=json', `--outputFile.json=${reportFile}`];
  const command = [process.execPath, 'node_modules/vitest/vitest.mjs', 'run', ...options, ...filters];
  if (!full) command.push(`--testNamePattern=${NOT_TAGGED_FULL.source}`);
  const reported = await collectOutcomes({ name: 'Vitest', command, env, reportFile, outcomesOf });
  // Vitest reports the tests that the pattern leaves out as skipped.
  const outcomes = reported.filter(({ name, status }) => full || status !== 'skipped' || NOT_TAGGED_FULL.test(name));
  return process.platform === 'win32' ? [...outcomes, LEFT_OUT_ON_WINDOWS] : outcomes;
}
