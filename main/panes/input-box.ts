// Watching an agent's input box around a paste. The keeper tells of no output, so these look again and again, briefly.
import { setTimeout as sleep } from 'node:timers/promises';
import { isRule } from './chrome';
import { type Draft, draftOn } from './draft';
import type { TerminalPane } from './terminal-pane';

/** The prompt before this one may not have left the box yet. */
const EMPTIES_WITHIN_MS = 2000;
const SHOWS_PASTE_WITHIN_MS = 3000;
const LOOK_EVERY_MS = 40;
const ROWS = 100;

export async function screenOf({ parts, terminalId }: TerminalPane): Promise<string> {
  return (await parts.terminals.read(terminalId, ROWS, { screenOnly: true, asRows: true, cursor: true })).text;
}

/** Gives the first screen that passes the test, or else the last one. */
async function awaitScreen(pane: TerminalPane, withinMs: number, test: (screen: string) => boolean): Promise<string> {
  for (const deadline = Date.now() + withinMs; ; await sleep(LOOK_EVERY_MS)) {
    const screen = await screenOf(pane);
    if (test(screen) || Date.now() > deadline) return screen;
  }
}

export async function lastingDraft(pane: TerminalPane): Promise<Draft | null> {
  return draftOn(await awaitScreen(pane, EMPTIES_WITHIN_MS, (screen) => !draftOn(screen)));
}

/** A stalled agent would read the paste and its Enter at once. A program that draws no box may never show a paste. */
export async function awaitPasteShown(pane: TerminalPane, before: string): Promise<void> {
  if (before.split('\n').some(isRule)) await awaitScreen(pane, SHOWS_PASTE_WITHIN_MS, (screen) => screen !== before);
}
