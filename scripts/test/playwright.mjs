// Runs the end-to-end tests that this machine can run, and reports the others as skipped.
import path from 'node:path';
import { usesElectron } from './hosts.mjs';
import { collectOutcomes, NEEDS_POSIX_SHELL } from './runner.mjs';

/** @import { JSONReport, JSONReportSuite, JSONReportTest } from '@playwright/test/reporter' */
/** @import { Hosts } from './hosts.mjs' */
/** @import { Outcome, Run } from './runner.mjs' */

const WINDOWS = process.platform === 'win32';
/** Each round is one run of Playwright. A test that measures milliseconds, or needs every core, is tagged `@alone`. */
const ROUNDS = WINDOWS
  ? [{ round: 'portable', titles: '(?=.*@portable)', options: [] }]
  : [
      { round: 'together', titles: '(?!.*@alone)', options: [] },
      { round: 'alone', titles: '(?=.*@alone)', options: ['--workers=1'] },
    ];

/**
 * @param {JSONReportTest} test
 * @returns {Pick<Outcome, 'status' | 'reason'>}
 */
function resultOf({ status, annotations }) {
  if (status !== 'skipped') return { status: status === 'expected' ? 'passed' : 'failed' };
  const skip = annotations.find(({ type }) => type === 'skip' || type === 'fixme');
  return { status, reason: skip?.description ?? 'No reason was given.' };
}

/**
 * @param {JSONReport | JSONReportSuite} parent
 * @returns {Outcome[]}
 */
const outcomesOf = ({ suites = [] }) =>
  suites.flatMap((suite) => [
    ...suite.specs.flatMap(({ file, title, tests }) =>
      tests.map((test) => ({ project: test.projectName, name: `${file} › ${title}`, ...resultOf(test) })),
    ),
    ...outcomesOf(suite),
  ]);

/**
 * @param {Run} run
 * @param {{ projects: string[], hosts: Hosts, output: string, grep: string }} options
 * @returns {Promise<Outcome[]>}
 */
export async function runPlaywright({ filters, full, scratch, env }, { projects, hosts, output, grep }) {
  /** @param {string} purpose @param {string[]} chosen @param {string[]} options */
  const playwright = async (purpose, chosen, options) => {
    if (chosen.length === 0) return [];
    const reportFile = path.join(scratch, `playwright-${purpose}.json`);
    const hasElectron = chosen.some(usesElectron);
    return collectOutcomes({
      name: 'Playwright',
      command: [
        ...(hasElectron ? hosts.displayCommand : []),
        ...[process.execPath, 'node_modules/@playwright/test/cli.js', 'test', ...filters, '--pass-with-no-tests'],
        ...[...chosen.map((name) => `--project=${name}`), `--output=${path.join(output, purpose)}`, ...options],
        ...(full ? [] : ['--grep-invert=@full']),
      ],
      env: {
        ...env,
        CODE_CACHE: scratch,
        CHROMIUM_PATH: hosts.chromium,
        PLAYWRIGHT_JSON_OUTPUT_FILE: reportFile,
        BOTH_HOSTS: chosen.includes('electron') && chosen.includes('browser') ? '1' : '',
        FULL_RUN: full ? '1' : '',
      },
      reportFile,
      outcomesOf,
      quiet: purpose === 'list',
    });
  };

  const runnable = projects.filter((name) => !hosts.obstacles[name]);
  /** @type {Outcome[]} */
  const ran = [];
  for (const { round, titles, options } of ROUNDS) {
    ran.push(
      ...(await playwright(round, runnable, ['--reporter=list,json', `--grep=^${titles}.*(?:${grep})`, ...options])),
    );
  }

  const incomplete = projects.filter((name) => WINDOWS || hosts.obstacles[name]);
  const listed = await playwright('list', incomplete, ['--list', '--reporter=json']);
  const leftOut = listed.filter(
    (test) => !ran.some(({ project, name }) => project === test.project && name === test.name),
  );
  return [...ran, ...leftOut.map((test) => ({ ...test, reason: hosts.obstacles[test.project] ?? NEEDS_POSIX_SHELL }))];
}
