// Finds the pane that an agent's shared daemon is working for. Environment variables cannot tell, because all of the
// daemon's hooks and commands inherit them from the pane that started the daemon.

import { definitionOf } from '../../agents/definitions';
import { isHeadless, type Manifest } from '../../agents/manifests';
import type { Hook } from '../../agents/shared/adapter';
import { hasArgument } from '../../agents/shared/arguments';
import { plainSignals } from '../../agents/shared/events';
import { isWithin } from '../../agents/shared/own-files';
import { pathAt } from '../../agents/shared/payload';
import { eventOf, sessionOf } from '../../agents/translator';
import type { TerminalPane } from '../../panes/terminal/terminal-pane';
import { cwdOf, environmentOf, loadArgsAndEnv, loadOpenFiles } from '../../system/processes';
import type { Recorded } from '../../terminals/types';

/**
 * The longest time between the Enter that submits a prompt and the daemon's hook for that prompt. It is under a second
 * on a machine that is not busy.
 */
const PAIRED_WITHIN_MS = 10_000;
const COMPARED_CHARS = 40;

/** Whether the pane's agent is a client of a daemon that gives its sessions no terminals. */
export function usesDaemon({ manifest, terminal, state }: TerminalPane): boolean {
  const argv = terminal.foreground?.argv ?? [];
  if (!manifest?.daemon || manifest.daemon.terminals || state.session?.instance) return false;
  return !hasArgument(argv, manifest.daemon.unless_args) && !isHeadless(manifest, argv);
}

/** Whether the pane has just been given a prompt that no hook has reported yet. */
function awaitsPrompt({ state: { turn, report, lastKey, shown } }: TerminalPane, hookAt: number): boolean {
  const isRecent = (at: number) => hookAt - at < PAIRED_WITHIN_MS;
  if (report) return report.state === 'working' && turn?.prompts === 0 && isRecent(shown.since);
  return !turn && lastKey?.key === 'enter' && isRecent(lastKey.at);
}

/** The clients that show a session, as far as the agent's adapter can tell from their titles and its files. */
async function clientsShowing(clients: TerminalPane[], { agent }: Manifest, session: string | null) {
  const showsSession = definitionOf(agent)?.adapter?.showsSession;
  if (!showsSession || !session) return [];
  await loadArgsAndEnv(clients.flatMap(({ terminal }) => terminal.foreground?.pid ?? []));
  return clients.filter(({ terminal: { foreground, shown } }) => {
    if (!foreground) return false;
    const { pid, argv } = foreground;
    return showsSession({ pid, argv, env: environmentOf(pid), title: shown?.title ?? '' }, session);
  });
}

/** The pane that has the hook's session, or else the only pane that has just submitted this prompt. */
export async function clientOfHook(
  panes: TerminalPane[],
  manifest: Manifest,
  hook: Hook,
  recorded: Recorded | undefined,
): Promise<TerminalPane | undefined> {
  const clients = panes.filter((pane) => pane.state.agent === manifest.agent && usesDaemon(pane));
  const owns = (pane: TerminalPane) => pane.hasSession(sessionOf(manifest, hook));
  const start = plainSignals(manifest, eventOf(manifest, hook), hook).find((one) => one.type === 'turnStarted');
  if (!start) return clients.find(owns);

  // The clients' terminal reports may still be on their way.
  await Promise.all(clients.map(({ terminal }) => terminal.awaitReportsBefore(recorded)));
  const owner = clients.find(owns);
  if (owner?.state.turn) return owner;
  const showing = await clientsShowing(clients, manifest, sessionOf(manifest, hook));
  const signs = [
    owns,
    (pane: TerminalPane) => showing.includes(pane),
    (pane: TerminalPane) => !!start.prompt && pane.lastPrompt.wasTyped(start.prompt.slice(0, COMPARED_CHARS)),
    (pane: TerminalPane) => pane.cwd === pathAt(hook.payload, ...manifest.fields.cwd),
  ];
  // A first prompt on the command line comes with no Enter.
  const awaitsFirst = (pane: TerminalPane) => !owner && !pane.state.session && showing.includes(pane);
  // The daemon also serves terminals outside Codemux, so a recent Enter alone is not enough.
  const at = recorded?.at ?? Date.now();
  const candidates = clients.filter(
    (pane) => awaitsFirst(pane) || (awaitsPrompt(pane, at) && signs.some((sign) => sign(pane))),
  );
  const [only, ...others] = signs.reduce((left, sign) => (left.some(sign) ? left.filter(sign) : left), candidates);
  return only && others.length === 0 ? only : owner;
}

/** The pane of a command that has a session id, if that is certain. `named` is the pane that its variables name. */
export function clientOfCommand(
  panes: TerminalPane[],
  named: TerminalPane | undefined,
  session: string,
): TerminalPane | undefined {
  const owners = panes.filter((pane) => pane.hasSession(session));
  if (owners.length > 0) return named && owners.includes(named) ? named : owners[0];
  // No hook has reported this session. So it belongs to a pane that is working with no known session, or to a nested
  // agent.
  const mayHaveIt = (pane: TerminalPane) => !!pane.state.turn && !(usesDaemon(pane) && pane.state.session);
  const hasRival = panes.some((pane) => pane !== named && usesDaemon(pane) && mayHaveIt(pane));
  return named && mayHaveIt(named) && !hasRival ? named : undefined;
}

/**
 * The pane of a command from a daemon that gives its commands no session id: the only one of its clients that is
 * working in the command's folder.
 */
export async function clientWorkingAt(panes: TerminalPane[], { agent }: Manifest, pid: number) {
  if (definitionOf(agent)?.variables?.session) return undefined;
  await loadOpenFiles([pid]);
  const folder = cwdOf(pid);
  const working = panes.filter((pane) => pane.state.agent === agent && pane.state.turn && usesDaemon(pane));
  const there = working.filter((pane) => folder && isWithin(folder, pane.cwd));
  // A worktree may lie inside its repository's folder.
  const [only, ...others] = there.filter((pane) => there.every((other) => isWithin(pane.cwd, other.cwd)));
  return others.length === 0 ? only : undefined;
}
