import { fieldInWords, firstIssue, isValidationError } from './validation';

export type ErrorCode =
  | 'invalid_request'
  | 'not_found'
  | 'ambiguous'
  | 'refused'
  | 'agent_blocked'
  | 'agent_not_ready'
  | 'agent_not_running'
  | 'limit'
  | 'timeout'
  | 'storage'
  | 'unavailable'
  | 'internal_error'
  // The rest are herdr's codes, which its methods use in place of some of those above.
  | 'agent_not_found'
  | 'pane_not_found'
  | 'workspace_not_found'
  | 'agent_target_ambiguous'
  | 'empty_agent_prompt'
  | 'agent_prompt_failed'
  | 'agent_prompt_stalled'
  | 'server_unavailable';

/** A remedy that names a command or a flag, and what to do instead in the window or on a phone, if anything. */
export interface Remedy {
  cli: string;
  window?: string;
}

/** A failure to show to the user as it is: one line, with the cause and the remedy. */
export class CodemuxError extends Error {
  /** The message for the window and the phone. `message` is for the command line and scripts. */
  readonly windowMessage: string;

  constructor(
    readonly code: ErrorCode,
    message: string,
    remedy?: Remedy,
  ) {
    super(remedy ? `${message}; ${remedy.cli}` : message);
    this.windowMessage = remedy?.window ? `${message}; ${remedy.window}` : message;
  }
}

/** How Node words a failed file operation: `ENOSPC: no space left on device, write '/a/file'`. */
const SYSTEM_ERROR = /^E[A-Z]+: ([^,]+), \w+(?: '(.*?)'(?: -> '.*')?)?$/s;

/** An error in plain words, also when it comes from a validator or from the system. */
export function messageOf(error: unknown): string {
  if (isValidationError(error)) return firstIssue(error);
  if (!(error instanceof Error)) return String(error);
  const [, cause, file] = error.message.match(SYSTEM_ERROR) ?? [];
  return cause && file ? `${cause} (${file})` : (cause ?? error.message);
}

/** As `messageOf`, for a reader who typed no command and wrote no JSON. */
export function windowMessageOf(error: unknown): string {
  if (error instanceof CodemuxError) return error.windowMessage;
  return isValidationError(error) ? firstIssue(error, fieldInWords) : messageOf(error);
}

/** The `code` of a system error, such as `ENOENT`, or of a `CodemuxError`. */
export const codeOf = (error: unknown): unknown => (error instanceof Error && 'code' in error ? error.code : undefined);
