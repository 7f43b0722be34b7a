// The messages for a keeper that is gone, or is stalled: its process is running but does not answer.
import type { KeeperIdentity, KeeperKind } from './wire';

type Named = Pick<KeeperIdentity, 'kind' | 'pid'>;

const HELD: Record<KeeperKind, string> = { keeper: 'terminals', 'chat-keeper': 'chats' };

export const nameOfKeeper = (kind: KeeperKind): string => `The process that keeps the ${HELD[kind]}`;

export const stallCause = ({ kind, pid }: Named): string => `${nameOfKeeper(kind)} (${pid}) does not answer.`;

export function stallRemedy({ kind, pid }: Named): string {
  const first = process.platform === 'win32' ? 'Wait for it' : `If it was stopped, run \`kill -CONT ${pid}\``;
  return `${first}. Ending it would end its ${HELD[kind]}.`;
}

export const stallText = (keeper: Named): string => `${stallCause(keeper)} ${stallRemedy(keeper)}`;
