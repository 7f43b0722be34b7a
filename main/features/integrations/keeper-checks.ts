// Checks of `codemux doctor`: whether each keeper (a process that holds terminals or chats) answers. The app need not be
// running.
import { once } from 'node:events';
import type { HomePaths } from '../../system/home';
import { openSocket } from '../../terminals/keeper-link';
import { keepersWithMarkers } from '../../terminals/keepers';
import { stallCause, stallRemedy } from '../../terminals/stall';
import { type KeeperIdentity, keeperFiles } from '../../terminals/wire';
import { type Finding, fault, ok } from './check';

const HELLO_WITHIN_MS = 4000;

async function checkKeeper(paths: HomePaths, keeper: KeeperIdentity): Promise<Finding[]> {
  const { pid } = keeper;
  // A dead keeper is not reported: the next start removes the file that announces it.
  const socket = await openSocket(keeperFiles(paths, keeper).socket).catch(() => null);
  if (!socket) return [];
  try {
    await once(socket, 'data', { signal: AbortSignal.timeout(HELLO_WITHIN_MS) });
    return [ok(`Process ${pid} answers.`)];
  } catch {
    return socket.destroyed ? [] : [fault({ cause: stallCause(keeper), remedy: stallRemedy(keeper) })];
  } finally {
    socket.destroy();
  }
}

export async function checkKeepers(paths: HomePaths): Promise<Finding[]> {
  try {
    return (await Promise.all(keepersWithMarkers(paths).map((keeper) => checkKeeper(paths, keeper)))).flat();
  } catch {
    // Codemux's home folder is missing or unreadable, which `checkHome` reports.
    return [];
  }
}
