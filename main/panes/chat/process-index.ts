// The process table, indexed so that one reading serves every chat. If hundreds of chats ended together and each read
// the table, the cost would grow with the square of their number.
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

/**
 * A variable that every descendant of a chat's agent inherits. Except on Windows, it also identifies those that have
 * left the process group and lost their parent.
 */
export const RUN_ID_VARIABLE = 'CODEMUX_CHAT_RUN';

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
  private readonly withRunId = indexBy(this.table, ({ pid }) => environmentOf(pid)[RUN_ID_VARIABLE]);

  /** The processes that are in the group, have this run id or are `known` from earlier, and all their descendants. */
  processTree(group: number | undefined, runId: string, known: ProcessRef[]): ProcessInfo[] {
    const living = known.flatMap(({ pid, started }) => this.withPid(pid).filter((info) => info.started === started));
    const processTree = new Set([...this.inGroup(group), ...this.withRunId(runId), ...living]);
    for (const { pid } of processTree) for (const child of this.childrenOf(pid)) processTree.add(child);
    return [...processTree];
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

/** Callers in the same synchronous run share one index. */
export function currentProcessIndex(): ProcessIndex {
  if (!current) queueMicrotask(() => (current = null));
  current ??= new ProcessIndex();
  return current;
}

/** Agents that are ended together exit at slightly different times. */
const GATHER_MS = 20;
let gathering: Promise<void> | null = null;

/** Resolves at the same moment for all who call it within a short time, so that they can share an index. */
export function gatherCallers(): Promise<void> {
  gathering ??= sleep(GATHER_MS).then(() => {
    gathering = null;
  });
  return gathering;
}
