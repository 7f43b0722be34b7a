import { CodemuxError, type ErrorCode } from '../../../protocol/errors';

type Renames = Partial<Record<ErrorCode, ErrorCode>>;

export const ABOUT_AGENT: Renames = { not_found: 'agent_not_found', ambiguous: 'agent_target_ambiguous' };
export const ABOUT_PANE: Renames = { not_found: 'pane_not_found' };
export const ABOUT_WORKSPACE: Renames = { not_found: 'workspace_not_found' };
export const ABOUT_PROMPT: Renames = { ...ABOUT_AGENT, refused: 'agent_prompt_failed', limit: 'agent_prompt_failed' };

/** Runs `work`, and replaces the code of any error with herdr's equivalent. */
export async function withHerdrCodes<Outcome>(renames: Renames, work: () => Outcome | Promise<Outcome>) {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof CodemuxError)) throw error;
    const code = error.code === 'unavailable' ? 'server_unavailable' : renames[error.code];
    throw new CodemuxError(code ?? error.code, error.message);
  }
}
