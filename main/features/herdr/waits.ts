// Waiting for an agent's status. Each wait is tied to one agent process, so that the turn of a later agent in the same
// pane does not end it.
import { CodemuxError, codeOf } from '../../../protocol/errors';
import type { AgentRecord, AgentStatus } from '../../../protocol/herdr';
import type { Pane } from '../../panes/pane';
import { untilPane, type WaitLimits } from '../../panes/wait';
import { agentStatusOf } from './records';

const SETTLED: AgentStatus[] = ['idle', 'done', 'blocked'];
const STALLS_AFTER_MS = 5000;

export interface AgentWait {
  pane: Pane;
  /** The agent that is waited for. */
  from: AgentRecord;
  until?: AgentStatus[];
  limits: WaitLimits;
  describe(pane: Pane): AgentRecord;
}

function waitForSameAgent({ pane, from, describe, limits }: AgentWait, matches: () => boolean): Promise<AgentRecord> {
  const check = () => {
    if (pane.revision.occupant?.id === from.occupant) return matches();
    throw new CodemuxError('agent_not_running', `${from.agent} left ${pane.id} while you waited`);
  };
  return untilPane(pane, check, describe, limits);
}

export function awaitStatus(wait: AgentWait): Promise<AgentRecord> {
  const wanted = wait.until?.length ? wait.until : SETTLED;
  return waitForSameAgent(wait, () => wanted.includes(agentStatusOf(wait.pane)));
}

/** Waits for the prompt's turn to begin first, so that the status from before the prompt does not end the wait. */
export async function awaitPrompted(wait: AgentWait): Promise<AgentRecord> {
  const { pane, from, limits } = wait;
  const deadline = Math.min(limits.deadline ?? Infinity, Date.now() + STALLS_AFTER_MS);
  const hasStarted = () => from.agent_status === 'working' || pane.revision.seq !== from.state_change_seq;
  await waitForSameAgent({ ...wait, limits: { ...limits, deadline } }, hasStarted).catch((error) => {
    if (codeOf(error) !== 'timeout' || deadline === limits.deadline) throw error;
    throw new CodemuxError('agent_prompt_stalled', `the prompt was sent, but no turn has begun in ${pane.id}`);
  });
  return awaitStatus(wait);
}
