// Typing into a pane for a script or another agent. A prompt must never answer a question, or run as a command.
import { setTimeout as sleep } from 'node:timers/promises';
import { CodemuxError, codeOf } from '../../protocol/errors';
import type { BusEntry } from '../../protocol/status';
import { isBlocked } from '../status/state';
import { pastable } from '../terminals/keeper/input';
import { entryOf } from './bus';
import { awaitPasteShown, screenOf } from './input-box';
import type { Pane } from './pane';
import { checkEmptyPrompt, checkReceiver } from './receiver';
import type { Stamp } from './stamp';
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
  const isStarting = () => pane.busy && !pane.state.report && !pane.state.open && !pane.state.session?.opening;
  // A command that has only just been started does not yet show its own name.
  const commands = [terminal?.foreground?.argv, pane.runner.command];
  if (!commands.some((argv) => argv && pane.parts.manifests.runBy(argv))) return;
  const ample = pane.state.session ? pane.state.heardAt + AFTER_FIRST_HOOK_MS : Date.now() + STARTUP_MS;
  const deadline = Math.min(ample, patience.deadline ?? Infinity);
  await untilPane(pane, () => !isStarting(), entryOf, { ...patience, deadline }).catch((error) => {
    if (codeOf(error) !== 'timeout') throw error;
    if (deadline < ample)
      throw new CodemuxError('timeout', `timed out: ${pane.id} is still starting; nothing was sent`);
  });
}

/** A dialog may have opened since the paste, and Enter would approve it. */
async function checkAgain(pane: Pane, screenBefore: string): Promise<void> {
  await awaitPasteShown(pane, screenBefore);
  await sleep(ENTER_AFTER_MS);
  await checkReceiver(pane, false).catch((error) => {
    if (!(error instanceof CodemuxError)) throw error;
    throw new CodemuxError(error.code, `the text was pasted, but Enter was not pressed: ${error.message}`);
  });
}

interface Delivery {
  text: string;
  shell?: boolean;
  patience: Patience;
}

/** Pastes and presses Enter. `beforeEnter` is read at the last moment at which the text has had no effect. */
export function deliver<Before>(pane: Pane, delivery: Delivery, beforeEnter: (pane: Pane) => Before): Promise<Before> {
  const { text, shell = false, patience } = delivery;
  const { terminals } = pane.parts;
  return pane.sends.run(async () => {
    await pane.runner.started();
    if (!shell) await awaitStartup(pane, patience);
    await (shell ? checkReceiver(pane, true) : checkEmptyPrompt(pane));
    const screen = shell ? null : await screenOf(pane);
    await terminals.paste(pane.terminalId, text);
    pane.typed(`\x1b[200~${text}\x1b[201~`);
    if (screen !== null) await checkAgain(pane, screen);
    const before = beforeEnter(pane);
    pane.typed('\r');
    await terminals.press(pane.terminalId, ['Enter']);
    return before;
  });
}

async function awaitCommand(pane: Pane, patience: Patience): Promise<BusEntry> {
  await sleep(ENTER_AFTER_MS);
  await pane.parts.terminals.sync(pane.terminalId);
  return untilPane(pane, () => !pane.busy || isBlocked(pane.state), entryOf, patience);
}

async function awaitTurn(pane: Pane, before: Stamp, patience: Patience): Promise<BusEntry> {
  const isWorking = () => pane.state.shown.status === 'working';
  const hasBegun = () => isWorking() || pane.stamp.seq !== before.seq;
  const deadline = Math.min(patience.deadline ?? Infinity, Date.now() + TURN_STARTS_WITHIN_MS);
  await untilPane(pane, hasBegun, entryOf, { ...patience, deadline }).catch((error) => {
    if (codeOf(error) !== 'timeout') throw error;
    const code = deadline === patience.deadline ? 'timeout' : 'agent_not_ready';
    throw new CodemuxError(code, `the text was sent, but no turn has begun; look with codemux read ${pane.id}`);
  });
  return untilPane(pane, () => !isWorking(), entryOf, patience);
}

/** Without control characters, which a paste leaves out, and without the line ends that Enter stands for. */
function asTyped(text: string): string {
  const plain = pastable(text);
  let end = plain.length;
  while (plain[end - 1] === '\n') end--;
  return plain.slice(0, end);
}

export function asPrompt(text: string): string {
  const prompt = asTyped(text);
  if (prompt.trim() === '') throw new CodemuxError('empty_agent_prompt', 'the prompt is empty; give some text');
  return prompt;
}

export async function send(pane: Pane, request: { text: string; shell?: boolean; wait?: boolean }, patience: Patience) {
  const { shell, wait } = request;
  const text = shell ? asTyped(request.text) : asPrompt(request.text);
  const before = await deliver(pane, { text, shell, patience }, ({ stamp }) => stamp);
  if (!wait) return entryOf(pane);
  return shell ? awaitCommand(pane, patience) : awaitTurn(pane, before, patience);
}
