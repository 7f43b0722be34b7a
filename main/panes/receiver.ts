// Who would get a text that was sent to a pane now, and whether that is who it is meant for.
import { setTimeout as sleep } from 'node:timers/promises';
import { CodemuxError } from '../../protocol/errors';
import { asTitle } from '../../protocol/text';
import { isHeadless } from '../agents/manifests';
import { isBlocked, needsUser } from '../status/state';
import { descendantsOf, inputOf, processInfo } from '../system/processes';
import { lastingDraft } from './input-box';
import type { Pane } from './pane';
import type { TerminalPane } from './terminal-pane';

/** An agent's state file trails its screen, so a dialog that has just closed gets this long to leave it. */
const STATE_FILE_LAG_MS = 500;

function holdsTerminal({ state, busy, terminal, witness, tracker }: TerminalPane): boolean {
  if (!busy || !(state.report || state.session || state.open) || state.session?.headless) return false;
  if (!terminal?.foreground) return true;
  if (!state.report && tracker.manifest && isHeadless(tracker.manifest, terminal.foreground.argv)) return false;
  const agent = witness.process && processInfo(witness.process.pid);
  return !!agent && !agent.stopped && agent.group === terminal.foreground.pid;
}

/** A build tool reports too, but while it works it reads nothing, and the shell would get the text after it. */
const takesPrompts = ({ state, parts }: TerminalPane): boolean =>
  !state.turn || !!parts.manifests.find(state.agent ?? '');

/** As an editor does that the agent has opened. Only a hook's pid is surely the agent's, and not a wrapper's. */
function hasLentKeyboard({ state, witness }: TerminalPane): boolean {
  const pid = witness.process?.pid;
  const keyboard = pid && String(pid) === state.session?.instance && inputOf(pid);
  return !!keyboard && descendantsOf(pid).some((child) => inputOf(child.pid) === keyboard);
}

async function hasMenuOpen({ witness }: TerminalPane): Promise<boolean> {
  if (witness.readStateFile() !== 'dialog') return false;
  await sleep(STATE_FILE_LAG_MS);
  return witness.readStateFile() === 'dialog';
}

export function blockedError(pane: Pane): CodemuxError {
  const question = asTitle(pane.view().status.detail ?? 'a dialog is open');
  const pending = pane.parts.questions.all().find(({ pane_id }) => pane_id === pane.id);
  const remedy = pending ? `the user can answer it with codemux answer ${pending.id}` : 'answer that first';
  return new CodemuxError('agent_blocked', `${pane.id} is waiting for an answer ("${question}"); ${remedy}`);
}

/** As `checkReceiver`, and also throws if the prompt would be joined to the user's draft, or run in shell mode. */
export async function checkEmptyPrompt(pane: TerminalPane): Promise<void> {
  await checkReceiver(pane, false);
  const draft = await lastingDraft(pane);
  await checkReceiver(pane, false);
  if (!draft) return;
  throw new CodemuxError(
    'agent_not_ready',
    draft.kind === 'shell'
      ? `${pane.state.agent} is in shell mode in ${pane.id}, and would run the prompt as a command; leave that mode first`
      : `${pane.id} holds a draft ("${asTitle(draft.text)}"); send or clear that first`,
  );
}

/** Throws unless the text would reach an agent's prompt or, with `shell`, a pane without an agent. */
export async function checkReceiver(pane: TerminalPane, shell: boolean): Promise<void> {
  const { id, terminalId, parts, runner } = pane;
  const notReady = (why: string) => new CodemuxError('agent_not_ready', why);
  if (runner.ended) throw notReady(`nothing runs in ${id}: ${runner.ended}`);
  const inMenu = !shell && !isBlocked(pane.state) && (await hasMenuOpen(pane));
  const { foreground } = await parts.terminals.sync(terminalId);
  const { agent, session, suspended } = pane.state;

  if (needsUser(pane.state) && (pane.busy || !shell)) throw blockedError(pane);
  if (shell) {
    const isAgents = holdsTerminal(pane) && (session || parts.manifests.runBy(foreground?.argv ?? []));
    if (isAgents) throw new CodemuxError('refused', `${agent} is running in ${id}; leave out --shell to prompt it`);
    return;
  }
  if (suspended) throw notReady(`${agent} is suspended in ${id}; continue it with fg`);
  // Its questions are not kept across a restart, and Enter would approve one.
  if (pane.state.silent && !pane.state.report) {
    throw notReady(
      `${id} has gone silent in mid-turn, and may be at a question; look with codemux read ${id}, then dismiss that with codemux seen ${id}`,
    );
  }
  if (!holdsTerminal(pane) || !takesPrompts(pane)) {
    throw notReady(`no agent is ready in ${id}; start one, or use --shell to run a command`);
  }
  if (inMenu || hasLentKeyboard(pane)) {
    throw new CodemuxError('agent_blocked', `a menu or an editor is open in ${id}; look with codemux read ${id}`);
  }
}
