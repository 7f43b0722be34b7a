// Decides which workspace a process belongs to. Where the evidence fits several, it belongs to none.
import { sep } from 'node:path';
import type { Host, Lineage } from './lineage';

export interface PaneFacts {
  workspaceId: string;
  terminalId: string;
  isChat: boolean;
  /** The process that the pane started. */
  pid: number | null;
  agent: string | null;
  hasSession(session: string): boolean;
  /** The first process of each terminal that the pane shows through a multiplexer's or an agent's client. */
  shown: number[];
}

export interface Candidates {
  /** The pane that was used last comes first. */
  panes: PaneFacts[];
  /** With the links in their paths resolved. */
  workspaces: { id: string; path: string }[];
}

const isWithin = (folder: string, outer: string) =>
  (folder + sep).startsWith(outer.endsWith(sep) ? outer : outer + sep);

const usesHost = (pane: PaneFacts, host: Host) =>
  host.kind === 'daemon' ? pane.agent === host.agent : host.kind === 'multiplexer' && pane.shown.length > 0;

/** A worktree may lie inside its repository's folder, so only the innermost folder counts. */
function workspacesAround(cwd: string | null, { workspaces }: Candidates): string[] {
  const around = workspaces.filter(({ path }) => cwd && isWithin(cwd, path));
  return around.filter(({ path }) => around.every((other) => isWithin(path, other.path))).map(({ id }) => id);
}

function ownerUnder(host: Host, { cwd, named }: Lineage, candidates: Candidates): string | undefined {
  const users = new Set(candidates.panes.filter((pane) => usesHost(pane, host)).map((pane) => pane.workspaceId));
  const around = workspacesAround(cwd, candidates);
  if (around.length === 0) {
    const hasNoRival = [...users].every((id) => id === named?.workspaceId);
    return hasNoRival && host.kind !== 'other terminal' ? named?.workspaceId : undefined;
  }
  const using = around.filter((id) => users.has(id));
  if (using.length > 0) return using.length === 1 ? using[0] : undefined;
  // No pane uses the host or started it, so the process belongs to a terminal outside Codemux.
  if (!named) return undefined;
  return around.length === 1 ? around[0] : around.find((id) => id === named.workspaceId);
}

const workspaceOfPane = ({ panes }: Candidates, fits: (pane: PaneFacts) => boolean) => panes.find(fits)?.workspaceId;
const ifOpen = ({ workspaces }: Candidates, id: string | undefined) => workspaces.find((one) => one.id === id)?.id;

/**
 * The workspace that provably runs the process. `earlier` is this function's previous result, which still applies after a
 * multiplexer's client has switched to another window.
 */
function provenOwnerOf(lineage: Lineage, candidates: Candidates, earlier?: string): string | undefined {
  const { pids, host, sessions, process } = lineage;
  const find = (fits: (pane: PaneFacts) => boolean) => workspaceOfPane(candidates, fits);
  return (
    find(({ pid }) => pid !== null && (pids.includes(pid) || (!host && pid === process.session))) ??
    ifOpen(candidates, earlier) ??
    find(({ shown }) => shown.some((pid) => pids.includes(pid) || pid === process.session)) ??
    find((pane) => sessions.some((session) => pane.hasSession(session)))
  );
}

/** Without proof, the process's folder and variables decide. */
function likelyOwnerOf(lineage: Lineage, candidates: Candidates): string | undefined {
  const { host, named } = lineage;
  // A chat's agent works for that chat alone.
  const isOfChat =
    host?.kind === 'daemon' &&
    !!workspaceOfPane(candidates, (pane) => pane.isChat && pane.terminalId === named?.terminalId);
  return ifOpen(candidates, host && !isOfChat ? ownerUnder(host, lineage, candidates) : named?.workspaceId);
}

export interface Owner {
  workspaceId: string | undefined;
  isProven: boolean;
}

/** `earlier` is the last result for this process. A guess is made anew each time, so that it gives way to later proof. */
export function ownerOf(lineage: Lineage, candidates: Candidates, earlier?: Owner): Owner {
  const proven = provenOwnerOf(lineage, candidates, earlier?.isProven ? earlier.workspaceId : undefined);
  return { workspaceId: proven ?? likelyOwnerOf(lineage, candidates), isProven: proven !== undefined };
}
