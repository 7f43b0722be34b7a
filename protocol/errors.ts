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

/** A failure to show to the user as it is: one line, with the cause and the remedy. */
export class CodemuxError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The `code` of a system error, such as `ENOENT`, or of a `CodemuxError`. */
export const codeOf = (error: unknown): unknown => (error instanceof Error && 'code' in error ? error.code : undefined);
