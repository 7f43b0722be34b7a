// The process table, indexed so that one reading serves every provider. When hundreds of chats end together, a reading
// for each would cost the square of their number.
import { setTimeout as sleep } from 'node:timers/promises';
import {
  allProcesses,
  environmentOf,
  loadArgsAndEnv,
  type ProcessInfo,
  type ProcessRef,
  READS_ARE_LIVE,
  refreshProcesses,
} from '../../system/processes';

/** Every descendant inherits it, so except on Windows it tells even those that have left the group and lost their parent. */
export const MARK = 'CODEMUX_CHAT_RUN';

function indexBy<Key>(table: ProcessInfo[], keyOf: (info: ProcessInfo) => Key): (key: Key) => ProcessInfo[] {
  const index = new Map<Key, ProcessInfo[]>();
  for (const info of table) {
    const key = keyOf(info);
    const others = index.get(key);
    if (others) others.push(info);
    else index.set(key, [info]);
  }
  return (key) => index.get(key) ?? [];
}

class ProcessIndex {
  private readonly table = allProcesses();
  private readonly withPid = indexBy(this.table, ({ pid }) => pid);
  private readonly inGroup = indexBy<number | undefined>(this.table, ({ group }) => group);
  private readonly childrenOf = indexBy(this.table, ({ parent }) => parent);
  private readonly withMark = indexBy(this.table, ({ pid }) => environmentOf(pid)[MARK]);

  /** Those in the group, with the mark or known from earlier, and all their descendants. */
  family(group: number | undefined, mark: string, known: ProcessRef[]): ProcessInfo[] {
    const living = known.flatMap(({ pid, started }) => this.withPid(pid).filter((info) => info.started === started));
    const family = new Set([...this.inGroup(group), ...this.withMark(mark), ...living]);
    for (const { pid } of family) for (const child of this.childrenOf(pid)) family.add(child);
    return [...family];
  }
}

/** Refreshes the table. macOS reads variables only on request, so this asks for those of the orphans that are newer than `since`. */
export async function refreshWithOrphans(since: ProcessRef | null): Promise<boolean> {
  const isListed = await refreshProcesses();
  if (isListed && !READS_ARE_LIVE) {
    const orphans = allProcesses().filter(({ parent, started }) => parent === 1 && +started >= Number(since?.started));
    await loadArgsAndEnv(orphans.map(({ pid }) => pid));
  }
  return isListed;
}

let current: ProcessIndex | null = null;

/** Shared by all who ask before the running code next waits. */
export function currentProcessIndex(): ProcessIndex {
  if (!current) queueMicrotask(() => (current = null));
  current ??= new ProcessIndex();
  return current;
}

/** Providers that are ended together exit over a while. */
const GATHER_MS = 20;
let gathering: Promise<void> | null = null;

/** Resolves at one moment for all who ask within a short time, so that they can share an index. */
export function gatherCallers(): Promise<void> {
  gathering ??= sleep(GATHER_MS).then(() => {
    gathering = null;
  });
  return gathering;
}
