// Turns Playwright's errors, which have a log of many lines, into one sentence that names the cause.
import { stripVTControlCharacters } from 'node:util';
import { asTitle } from '../../../../protocol/text';
import { type Failure, type Step, staleHandle } from './messages';

/** Its message is the handle. */
export class StaleError extends Error {}
class UnmetError extends Error {}

/** The lines of Playwright's log that say why it went on waiting. */
const OBSTACLE =
  /^\s*- (element is (?:not \w+|outside of the viewport)|.* intercepts pointer events|did not find some options|option being selected is not enabled)$/gm;

function obstacleIn(log: string): string {
  const line = [...log.matchAll(OBSTACLE)].at(-1)?.[1];
  if (!line) return log.includes('locator resolved to') ? 'the page is too busy' : 'no visible element matches it';
  if (line === 'did not find some options') return 'it has no option with that value or label';
  const cover = /^(.*?)(?: from .* subtree)? intercepts pointer events$/.exec(line)?.[1];
  return cover ? `it is covered by ${asTitle(cover)}` : line.replace(/^element/, 'it');
}

const isTimeout = (error: unknown) => error instanceof Error && error.name === 'TimeoutError';

/** Says what a wait was for, if its time runs out. */
export const orElse = (waiting: Promise<unknown>, unmet: string): Promise<unknown> =>
  waiting.catch((error) => Promise.reject(isTimeout(error) ? new UnmetError(unmet) : error));

const unlessLogged = (words: string) => (error: unknown) => {
  if (!String(error).includes(words)) throw error;
};
/** A click that was made has not failed, even if the page that it loads is slow. */
export const unlessClicked = unlessLogged('waiting for scheduled navigations to finish');
export const unlessInSeveralFrames = unlessLogged('matched elements in multiple frames');

export function failureOf(error: unknown, step: Step, timeoutMs: number): Failure {
  if (error instanceof StaleError) return staleHandle(error.message);
  const log = stripVTControlCharacters(error instanceof Error ? error.message : String(error));
  const within = `within ${timeoutMs / 1000} s`;
  const name = 'element' in step && step.element && asTitle(step.element.name);
  if (error instanceof UnmetError) return { code: 'timeout', message: `${error.message} ${within}` };
  if (isTimeout(error)) {
    const message = name
      ? `could not ${step.type} ${name} ${within}: ${obstacleIn(log)}`
      : `the page did not answer ${within}`;
    return { code: 'timeout', message };
  }
  const cause = log.split('\n')[0]?.replace(/^[\w.]+: (?:Error: )?/, '') ?? '';
  if (step.type === 'press' && cause.startsWith('Unknown key')) {
    const message = `"${asTitle(step.key)}" is not a key; write keys as in Enter, ArrowDown or Control+a, and use fill for text`;
    return { code: 'invalid_request', message };
  }
  if (!name) return { code: 'refused', message: cause };
  if (/while parsing|not a valid selector/.test(cause)) {
    return { code: 'invalid_request', message: `${name} is neither a handle, such as e3, nor a CSS selector` };
  }
  const matches = /^strict mode violation.* resolved to (\d+) elements/.exec(cause)?.[1];
  const why = matches ? `it matches ${matches} elements; use a handle from a snapshot` : cause;
  return { code: 'refused', message: `could not ${step.type === 'wait' ? 'wait for' : step.type} ${name}: ${why}` };
}
