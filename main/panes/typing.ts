// Typing into a pane for a script or another agent. A prompt must never answer a question, or run as a command.
import { setTimeout as sleep } from 'node:timers/promises';
import { CodemuxError, codeOf } from '../../protocol/errors';
import { entryOf } from './bus';
import { awaitPasteShown, screenOf } from './input-box';
import type { Delivery } from './pane';
import { checkEmptyPrompt, checkReceiver } from './receiver';
import type { TerminalPane } from './terminal-pane';
import { type Patience, untilPane } from './wait';

/** Agents take an Enter that follows a paste too closely for part of it. */
const ENTER_AFTER_MS = 300;
/** How long an agent that is just starting gets to show that it takes input. */
const STARTUP_MS = 15_000;
const AFTER_FIRST_HOOK_MS = 5000;

/** An agent's first hook comes before it reads its keyboard, and its first report after. */
async function awaitStartup(pane: TerminalPane, patience: Patience): Promise<void> {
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
async function checkAgain(pane: TerminalPane, screenBefore: string): Promise<void> {
  await awaitPasteShown(pane, screenBefore);
  await sleep(ENTER_AFTER_MS);
  await checkReceiver(pane, false).catch((error) => {
    if (!(error instanceof CodemuxError)) throw error;
    throw new CodemuxError(error.code, `the text was pasted, but Enter was not pressed: ${error.message}`);
  });
}

/** Pastes and presses Enter. `beforeEnter` is read at the last moment at which the text has had no effect. */
export function typeInto<Before>(
  pane: TerminalPane,
  delivery: Delivery,
  beforeEnter: (pane: TerminalPane) => Before,
): Promise<Before> {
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
