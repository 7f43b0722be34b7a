// Notices that a task's agent has stopped at a start-up dialog that it does not report, such as one about a project's MCP
// servers. A screen proves no question, so the pane only becomes `unknown` sooner than it would by its time limit.
import { setTimeout as sleep } from 'node:timers/promises';
import { definitionOf } from '../../agents/definitions';
import { isDrawn } from '../../panes/terminal/screen';
import type { TerminalPane } from '../../panes/terminal/terminal-pane';
import { needsUser } from '../../status/state';

const CHECK_EVERY_MS = 2000;
const STALLED_AFTER_MS = 6000;

const isStarting = ({ closed, state }: TerminalPane) =>
  !closed && state.firstPrompt?.phase === 'given' && state.firstPrompt.status === 'working' && !state.turn;

/**
 * Resolves once the start is over, or has stalled: the agent's interface shows no input box, and does not change. It also
 * resolves at a reported dialog, since an answered one may stay on the screen while the agent restarts.
 */
export async function watchForStalledStart(pane: TerminalPane): Promise<void> {
  let [last, unchangedMs] = ['', 0];
  while (unchangedMs < STALLED_AFTER_MS) {
    await sleep(CHECK_EVERY_MS, null, { ref: false });
    // A terminal that cannot be read has ended, and its pane says so.
    const screen = await pane.terminal.readScreen().catch(() => null);
    if (!screen || !isStarting(pane) || needsUser(pane.state)) return;
    const readBox = definitionOf(pane.state.agent)?.readInputBox;
    const text = readBox && !readBox(screen) && isDrawn(screen) ? screen.rows.join('\n') : '';
    unchangedMs = text && text === last ? unchangedMs + CHECK_EVERY_MS : 0;
    last = text;
  }
  pane.tell('its screen has stopped changing, and has no input box', { type: 'startStalled' });
}
