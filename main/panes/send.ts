// Typing into a pane for a script or another agent. A prompt must never answer a question, or run as a command.
import { setTimeout as sleep } from 'node:timers/promises';
import { CodemuxError, codeOf } from '../../protocol/errors';
import type { BusEntry } from '../../protocol/status';
import { isBlocked } from '../status/state';
import { entryOf } from './bus';
import type { Pane } from './pane';
import { checkReceiver } from './receiver';
import { type Patience, untilPane } from './wait';

/** Agents take an Enter that follows a paste too closely for part of it. */
const ENTER_AFTER_MS = 300;
/** How long an agent that is just starting gets to show that it takes input. */
const STARTUP_MS = 15_000;
const AFTER_FIRST_HOOK_MS = 5000;
const TURN_STARTS_WITHIN_MS = 10_000;

/** An agent's first hook comes before it reads its keyboard, and its first report after. */
async function awaitStartup(pane: Pane, patience: Patience): Promise<void> {
  const terminal = await pane.parts.terminals.sync(pane.terminalId).catch(() => null);
  const isStarting = () =>
    pane.busy && !pane.state.report && !pane.state.open && !pane.state.session?.opening && !pane.state.result;
  // A command that has only just been started does not yet show its own name.
  const commands = [terminal?.foreground?.argv, pane.runner.command];
  if (!commands.some((argv) => argv && pane.parts.manifests.runBy(argv))) return;
  const deadline = pane.state.session ? pane.state.heardAt + AFTER_FIRST_HOOK_MS : Date.now() + STARTUP_MS;
  try {
    await untilPane(pane, () => !isStarting(), entryOf, { ...patience, deadline });
  } catch (error) {
    if (codeOf(error) !== 'timeout') throw error;
  }
}

async function type(pane: Pane, text: string, shell: boolean, patience: Patience): Promise<void> {
  const { terminals } = pane.parts;
  await pane.runner.started();
  if (!shell) await awaitStartup(pane, patience);
  await checkReceiver(pane, shell);
  await terminals.paste(pane.terminalId, text);
  pane.typed(`\x1b[200~${text}\x1b[201~`);
  if (!shell) {
    await sleep(ENTER_AFTER_MS);
    // A dialog may have opened meanwhile, and Enter would approve it.
    await checkReceiver(pane, shell);
  }
  pane.typed('\r');
  await terminals.press(pane.terminalId, ['Enter']);
}

async function awaitOutcome(pane: Pane, shell: boolean, sentAt: number, patience: Patience): Promise<BusEntry> {
  if (shell) {
    await sleep(ENTER_AFTER_MS);
    await pane.parts.terminals.sync(pane.terminalId);
    return untilPane(pane, () => !pane.busy || isBlocked(pane.state), entryOf, patience);
  }
  const hasBegun = () => pane.state.turn !== null || isBlocked(pane.state) || (pane.state.result?.at ?? 0) >= sentAt;
  const deadline = Math.min(patience.deadline ?? Infinity, sentAt + TURN_STARTS_WITHIN_MS);
  await untilPane(pane, hasBegun, entryOf, { ...patience, deadline }).catch((error) => {
    if (codeOf(error) !== 'timeout') throw error;
    const code = deadline === patience.deadline ? 'timeout' : 'agent_not_ready';
    throw new CodemuxError(code, `the text was sent, but no turn has begun; look with codemux read ${pane.id}`);
  });
  return untilPane(pane, () => pane.state.shown.status !== 'working', entryOf, patience);
}

export async function send(pane: Pane, request: { text: string; shell?: boolean; wait?: boolean }, patience: Patience) {
  const { shell = false, wait = false } = request;
  const text = request.text.replace(/[\r\n]+$/, '');
  if (!shell && text.trim() === '') throw new CodemuxError('refused', 'the prompt is empty; give some text');
  await pane.sends.run(() => type(pane, text, shell, patience));
  return wait ? awaitOutcome(pane, shell, Date.now(), patience) : entryOf(pane);
}
