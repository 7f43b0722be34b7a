import { codeOf, messageOf } from '../protocol/errors';
import { oneLine } from '../protocol/text';

export const FAILED = 1;
export const WRONG_USAGE = 2;
export const TIMED_OUT = 3;
export const NEEDS_USER = 4;
const MAX_ERROR_CHARS = 2000;

function exitCodeOf(error: unknown): number {
  if (codeOf(error) === 'invalid_request') return WRONG_USAGE;
  return codeOf(error) === 'timeout' ? TIMED_OUT : FAILED;
}

export function fail(error: unknown, exitCode = exitCodeOf(error)): void {
  console.error(`codemux: ${oneLine(messageOf(error), MAX_ERROR_CHARS)}`);
  process.exitCode = exitCode;
}
