// Works out what a chat has not yet been told about a pane. It compares the pane's current state with what the watch
// last reported. It needs no history, so it also works after either side was offline.
/** @import { Agent, Condition, News, Pane, Watch } from './types' */

const ENDINGS = {
  finished: 'finished',
  failed: 'failed',
  aborted: 'was interrupted',
  withdrawn: 'stopped without finishing',
};

/** A request that a rule is about to answer is none. @param {Agent} agent @returns {Condition | null} */
export const conditionOf = ({ status, asking, state_change_seq: change }) =>
  status === 'unknown' || (status === 'permission' && asking) ? { status, change } : null;

/** @param {Condition | null} told @param {Condition} now */
const isKnown = (told, now) => told?.status === now.status && (told.change === null || told.change === now.change);

/** @param {Pane | null} pane One that has no agent, or null once it is closed. @returns {News} */
export function newsOfExit(pane) {
  if (!pane) return { verb: 'has exited, and its pane is closed', withoutTail: true };
  if (pane.status === 'error') return { verb: 'has exited after a failure', detail: pane.detail };
  return pane.state === 'done'
    ? { verb: 'has exited after finishing', detail: pane.status === 'monitoring' ? pane.last_words : pane.detail }
    : { verb: 'has exited' };
}

/** @param {Watch} watch @param {Agent} agent @returns {News | null} */
export function newsOf(watch, agent) {
  const turn = agent.last_turn;
  if (agent.occupant !== watch.occupant) return { verb: 'has gone, and another agent has the pane', withoutTail: true };
  if (turn && turn.ended_at !== watch.earlierTurn) return { verb: ENDINGS[turn.outcome], detail: turn.text };

  const condition = conditionOf(agent);
  if (!condition || isKnown(watch.told, condition)) return null;
  const verb = condition.status === 'unknown' ? 'has gone silent, so its status is unknown' : 'needs input';
  return { verb, detail: agent.detail, condition };
}

/** @param {Watch} watch @returns {News | null} */
export const newsOfLostCodemux = ({ told }) =>
  told?.status === 'unknown'
    ? null
    : { verb: 'has an unknown status, since Codemux does not answer', condition: { status: 'unknown', change: null } };
