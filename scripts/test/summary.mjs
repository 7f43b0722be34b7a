// The summary at the end of a test run: what was skipped and why, what failed, and the totals.

/** @import { Outcome } from './runner.mjs' */

/** When more tests than this are skipped for one reason, the summary counts them instead of naming them. */
const MAX_NAMED = 5;

/** @param {Outcome} outcome */
const line = ({ project, name }) => `  [${project}] ${name}`;

/** @param {Outcome[]} skipped */
function describeSkipped(skipped) {
  return [...new Set(skipped.map(({ reason }) => reason))].flatMap((reason) => {
    const alike = skipped.filter((outcome) => outcome.reason === reason);
    const projects = [...new Set(alike.map(({ project }) => project))].join(', ');
    return [`Skipped ${alike.length} (${projects}): ${reason}`, ...(alike.length > MAX_NAMED ? [] : alike.map(line))];
  });
}

/**
 * @param {Outcome} outcome
 * @returns {Outcome}
 */
function strictly(outcome) {
  if (outcome.project !== 'electron' || outcome.status !== 'skipped') return outcome;
  return { ...outcome, status: 'failed', name: `${outcome.name} (a strict run may not skip it: ${outcome.reason})` };
}

/**
 * @param {Outcome[]} outcomes
 * @param {{ strict: boolean }} options
 */
export function summarize(outcomes, { strict }) {
  const judged = strict ? outcomes.map(strictly) : outcomes;
  /** @param {Outcome['status']} wanted */
  const having = (wanted) => judged.filter(({ status }) => status === wanted);
  const [passed, failed, skipped] = [having('passed'), having('failed'), having('skipped')];
  const lines = [
    ...describeSkipped(skipped),
    ...(failed.length > 0 ? ['Failed:', ...failed.map(line)] : []),
    ...(passed.length + failed.length === 0 ? ['No test ran.'] : []),
    `${passed.length} passed, ${failed.length} failed, ${skipped.length} skipped`,
  ];
  return { text: lines.join('\n'), succeeded: passed.length > 0 && failed.length === 0 };
}
