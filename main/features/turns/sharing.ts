// Finds who else may change the files of a checkout while a turn runs there.
import { homedir } from 'node:os';
import type { BusEntry } from '../../../protocol/status';
import { projectAround, realFolder } from '../../git/project-folder';
import type { Panes } from '../../panes/panes';
import { isInside } from '../../workspaces/folders';
import type { TurnRecord } from './log';

/** The top of the checkout that holds a folder, found without running git. Outside a repository, the folder itself. */
export const checkoutOf = (folder: string): string => projectAround(realFolder(folder), homedir());

export const worksIn = ({ folder, cwd }: Pick<TurnRecord, 'folder' | 'cwd'>, checkout: string): boolean =>
  checkoutOf(folder) === checkout || checkoutOf(cwd) === checkout;

/** An agent in a folder above a checkout may edit it too. One in the home folder is above all, which says nothing. */
function mayEdit(other: Pick<TurnRecord, 'folder' | 'cwd'>, checkout: string): boolean {
  const above = realFolder(other.cwd);
  return worksIn(other, checkout) || (isInside(checkout, above) && !isInside(realFolder(homedir()), above));
}

/** The panes of the other agents that had a turn during this one. Under a multiplexer, that may be its own pane. */
export function panesSharing(record: TurnRecord, all: TurnRecord[]): string[] {
  const checkout = checkoutOf(record.folder);
  const overlaps = ({ started_at, ended_at }: TurnRecord) =>
    started_at < (record.ended_at ?? Infinity) && record.started_at < (ended_at ?? Infinity);
  const isAnother = ({ pane_id, session }: TurnRecord) => pane_id !== record.pane_id || session !== record.session;
  const others = all.filter((other) => isAnother(other) && overlaps(other) && mayEdit(other, checkout));
  return others.map(({ pane_id }) => pane_id);
}

export const isInTurn = ({ status }: BusEntry): boolean => status === 'working' || status === 'permission';

/** The keys of the agents outside Codemux that are in a turn in the checkout now. */
export function outsideAgentsIn(checkout: string, elsewhere: BusEntry[]): string[] {
  return elsewhere.filter(isInTurn).flatMap(({ key, cwd }) => (cwd && checkoutOf(cwd) === checkout ? key : []));
}

/** The panes that run a set-up in the checkout now. */
export function setupsIn(checkout: string, panes: Panes): string[] {
  const running = panes.all().filter(({ state }) => state.script && state.script.status !== 'permission');
  return running.flatMap(({ id, cwd }) => (checkoutOf(cwd) === checkout ? id : []));
}
