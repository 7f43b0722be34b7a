// Finds the servers of each workspace. A scan lists the machine's listening sockets, which is cheap, and looks at
// processes only for a socket that is new.
import { realpath } from 'node:fs/promises';
import type { Manifests } from '../../agents/manifests';
import { isPrompt, programName } from '../../panes/foreground';
import type { AnyPane } from '../../panes/kinds';
import type { Panes } from '../../panes/panes';
import { daemonRunBy } from '../../panes/shared-servers';
import {
  allProcesses,
  argvOf,
  descendantsOf,
  environmentOf,
  holdersOf,
  isAlive,
  type Listener,
  listeners,
  loadArgsAndEnv,
  type ProcessInfo,
  processInfo,
  refreshProcesses,
  startTimeOf,
} from '../../system/processes';
import { batched } from '../../system/processes/batch';
import type { LayoutStore } from '../../workspaces/layout-store';
import { type Lineage, readLineage } from './lineage';
import { type Candidates, type Owner, ownerOf, type PaneFacts } from './owner';

/** A program may take this long to listen without printing anything, as when it compiles first. */
const STARTS_WITHIN_MS = 60_000;

export interface Server extends Listener {
  workspaceId: string;
  process: ProcessInfo;
  argv: string[];
}

interface Parts {
  panes: Panes;
  layout: LayoutStore;
  manifests: Manifests;
  paths: { home: string };
}

function factsOf(pane: AnyPane): PaneFacts {
  const { workspaceId, terminalId, pid } = pane;
  const shown = pane.kind === 'terminal' ? (pane.terminal.inner.visible ?? []).map((one) => one.pid) : [];
  const hasSession = (session: string) => pane.hasSession(session);
  return { workspaceId, terminalId, pid, shown, hasSession, isChat: pane.kind === 'chat', agent: pane.state.agent };
}

const usedAt = (pane: AnyPane) => (pane.kind === 'terminal' ? pane.terminal.inner.usedAt : 0);

export class Scanner {
  servers: Server[] = [];
  /** Every listener of the machine, at the last scan. */
  listeners: Listener[] = [];
  /** By the listener's id. Null for one that is internal, or another user's. */
  private lineages = new Map<string, Lineage | null>();
  private holders = new Map<string, ProcessInfo>();
  /** By pid. */
  private owners = new Map<number, Owner>();
  private readonly realPaths = new Map<string, string>();

  constructor(private readonly parts: Parts) {}

  /** If the sockets cannot be listed, the last result stays. */
  readonly scan: () => Promise<void> = batched(async () => {
    const found = await listeners();
    if (!found) return;
    // A server that forks into the background passes its socket on.
    const isKnown = ({ id }: Listener) => {
      const holder = this.holders.get(id);
      return this.lineages.has(id) && (!holder || isAlive(holder));
    };
    const known = new Set(found.filter(isKnown).map(({ id }) => id));
    this.lineages = new Map([...this.lineages].filter(([id]) => known.has(id)));
    this.holders = new Map([...this.holders].filter(([id]) => known.has(id)));
    await this.identify(found.map(({ id }) => id).filter((id) => !known.has(id)));

    const candidates = await this.candidates();
    const owner = (lineage: Lineage) => ownerOf(lineage, candidates, this.owners.get(lineage.process.pid));
    this.owners = new Map([...this.lineages.values()].flatMap((one) => (one ? [[one.process.pid, owner(one)]] : [])));
    this.listeners = found;
    this.servers = found.flatMap((listener) => {
      const lineage = this.lineages.get(listener.id);
      const workspaceId = lineage && this.owners.get(lineage.process.pid)?.workspaceId;
      return workspaceId ? { ...listener, workspaceId, process: lineage.process, argv: lineage.argv } : [];
    });
  });

  /** Whether a workspace has a job that is new and does not listen yet. */
  async hasStartingJob(): Promise<boolean> {
    const { panes, manifests, paths } = this.parts;
    await refreshProcesses();
    const table = allProcesses();
    const listening = new Set(this.servers.map(({ process }) => process.group));
    const shells = new Set(panes.terminals().map(({ terminal: { own } }) => own?.shell && own.pid));
    const isNew = (process: ProcessInfo) => Date.now() - (startTimeOf(process) ?? 0) < STARTS_WITHIN_MS;
    const pids = table
      .filter((one) => !listening.has(one.group) && !shells.has(one.pid) && isNew(one))
      .map(({ pid }) => pid);
    const inPanes = this.inPanes(table);
    await loadArgsAndEnv(pids.filter((pid) => !inPanes.has(pid)));
    const isFromPane = (pid: number) => {
      const env = environmentOf(pid);
      return env.CODEMUX_HOME === paths.home && !!env.CODEMUX_WORKSPACE_ID;
    };
    const isJob = (argv: string[]) => !isPrompt(argv) && !manifests.runBy(argv);
    return pids.some((pid) => (inPanes.has(pid) || isFromPane(pid)) && isJob(argvOf(pid)));
  }

  private inPanes(table: ProcessInfo[]): Set<number> {
    return new Set(this.roots.flatMap((pid) => [pid, ...descendantsOf(pid, table).map((one) => one.pid)]));
  }

  private get roots(): number[] {
    return this.parts.panes.all().flatMap(({ pid }) => pid ?? []);
  }

  private async identify(ids: string[]): Promise<void> {
    if (ids.length === 0 || !(await refreshProcesses())) return;
    const table = allProcesses();
    // The search ends once every socket is found, and a new socket is most often that of a new process.
    const newestFirst = [...table].sort((a, b) => Number(b.started) - Number(a.started));
    const holders = await holdersOf(
      ids,
      newestFirst.map(({ pid }) => pid),
    );
    const lineageOf = this.lineageReader();
    const identified = ids.map(async (id) => {
      const pids = holders.filter((holder) => holder.id === id).map(({ pid }) => pid);
      // A server's workers share its socket.
      const holder = table.find(({ pid, parent }) => pids.includes(pid) && !pids.includes(parent));
      if (holder) this.holders.set(id, holder);
      this.lineages.set(id, holder ? await lineageOf(holder) : null);
    });
    await Promise.all(identified);
  }

  /** The returned function gives null for an agent's process and for Codemux's own processes. */
  private lineageReader(): (holder: ProcessInfo) => Promise<Lineage | null> {
    const { manifests, paths, panes } = this.parts;
    const { roots } = this;
    const keepers = panes.terminals().map(({ pid }) => pid && processInfo(pid)?.parent);
    return async (holder) => {
      if ([process.pid, ...keepers].includes(holder.pid)) return null;
      const lineage = await readLineage(holder, { manifests, home: paths.home, roots });
      const { argv } = lineage;
      const isInternal =
        programName(argv) === 'codemux' || manifests.runBy(argv) || daemonRunBy(argv, holder.tty, manifests);
      return isInternal ? null : lineage;
    };
  }

  private async candidates(): Promise<Candidates> {
    const { panes, layout } = this.parts;
    const workspaces = layout.current.workspaces.map(async ({ id, path }) => {
      const real = this.realPaths.get(path) ?? (await realpath(path).catch(() => path));
      this.realPaths.set(path, real);
      return { id, path: real };
    });
    return {
      workspaces: await Promise.all(workspaces),
      panes: panes
        .all()
        .sort((a, b) => usedAt(b) - usedAt(a))
        .map(factsOf),
    };
  }
}
