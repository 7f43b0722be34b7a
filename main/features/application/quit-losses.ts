// Finds what quitting now would lose. If there is anything, the window asks for confirmation, and `codemux quit`
// refuses without `--force`.

import { existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import { CodemuxError } from '../../../protocol/errors';
import type { ChatKeepers } from '../../panes/chat-keepers/keepers';
import type { Panes } from '../../panes/panes';
import { writeAtomically } from '../../system/files';
import type { HomePaths } from '../../system/home';
import { causeOfFailedSave, retryFailedSaves } from '../../system/unsaved';
import type { Terminals } from '../../terminals/types';

export interface QuitState {
  paths: HomePaths;
  panes: Panes;
  terminals: Terminals;
  chatKeepers: ChatKeepers;
}

const MAX_LISTED = 5;
/** The size of a test write: large enough that a disk with one block left does not pass. */
const PROBE_BYTES = 64 * 1024;

function listed(phrases: string[]): string {
  const all = [...new Set(phrases)];
  const rest = all.length > MAX_LISTED ? ` and ${all.length - MAX_LISTED} more` : '';
  return all.slice(0, MAX_LISTED).join(', ') + rest;
}

function contentsOf(file: string, { paths, panes }: QuitState): string {
  const [first = '', name = ''] = path.relative(paths.home, file).split(path.sep);
  const pane = panes.byTerminal(path.parse(name).name)?.id ?? 'a closed pane';
  const known = {
    [paths.chats]: `the chat in ${pane}`,
    [paths.panes]: `the result and session of ${pane}`,
    [paths.layout]: 'the layout',
    [paths.inbox]: 'the inbox',
  };
  return known[path.join(paths.home, first)] ?? first;
}

function unsavedChanges(state: QuitState): string[] {
  // If the user has deleted Codemux's home folder, there is nothing to keep.
  if (!existsSync(state.paths.home)) return [];
  // The window's size is not worth asking about.
  const failed = retryFailedSaves().filter(({ file }) => file !== state.paths.window);
  if (!failed[0]) return [];
  const contents = listed(failed.map(({ file }) => contentsOf(file, state)));
  return [`Changes to ${contents} are not saved in ${state.paths.home}: ${failed[0].reason}.`];
}

/**
 * The keeper (the process that holds the terminals) saves the scrollback only as it ends them. By then it is too late
 * to warn the user, so check beforehand.
 */
function unsavableScrollback(paths: HomePaths, terminals: Terminals): string[] {
  if (terminals.list().length === 0 || !existsSync(paths.home)) return [];
  const probe = path.join(existsSync(paths.scrollback) ? paths.scrollback : paths.home, 'write-test');
  try {
    writeAtomically(probe, Buffer.alloc(PROBE_BYTES), 0o600, { durable: false });
    rmSync(probe);
    return [];
  } catch (error) {
    return [`The terminals' scrollback cannot be saved: ${causeOfFailedSave(error)}.`];
  }
}

export async function lossesOfEndingTerminals({ paths, terminals, chatKeepers }: Omit<QuitState, 'panes'>) {
  const [ofTerminals, ofChats] = await Promise.all([terminals.findStalls(), chatKeepers.findStalls()]);
  return [
    ...unsavableScrollback(paths, terminals),
    ...ofTerminals.map((stall) => `Some terminals cannot be saved or ended. ${stall}`),
    ...ofChats.map((stall) => `Some chats' agents cannot be ended. ${stall}`),
  ];
}

export const quitRefusal = (losses: string[]): CodemuxError =>
  new CodemuxError('refused', `not quitting. ${losses.join(' ')} To quit anyway, add --force`);

/** Returns a sentence for each loss. */
export async function lossesOfQuitting(state: QuitState, { end }: { end: boolean }): Promise<string[]> {
  const running = end ? await lossesOfEndingTerminals(state) : [];
  return [...unsavedChanges(state), ...running];
}
