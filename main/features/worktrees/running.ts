// What runs in a worktree: in its workspace's panes, and anywhere else with its working folder there.
import path from 'node:path';
import { asTitle } from '../../../protocol/text';
import type { Pane } from '../../panes/pane';
import { runningInPanes } from '../../panes/running';
import { allProcesses, argvOf, cwdOf, descendantsOf, loadOpenFiles, refreshProcesses } from '../../system/processes';
import { isInside } from '../../workspaces/folders';
import { realFolder } from '../../workspaces/removal/links';

const programOf = (pid: number) => path.basename(argvOf(pid)[0] ?? '');

/** Reads the system's processes once. The function that it returns gives the commands that run in one worktree. */
export async function readRunning(): Promise<(worktree: string, panes: Pane[]) => Promise<string[]>> {
  await refreshProcesses();
  const table = allProcesses();
  await loadOpenFiles(table.map(({ pid }) => pid));
  const withDescendants = (pid: number) => [pid, ...descendantsOf(pid, table).map((child) => child.pid)];
  // Codemux's own git commands read the worktree all the time.
  const ownGit = table.filter(({ pid, parent }) => parent === process.pid && programOf(pid) === 'git');
  const own = new Set([process.pid, ...ownGit.flatMap(({ pid }) => withDescendants(pid))]);
  const others = table.flatMap(({ pid }) => (own.has(pid) ? [] : { pid, folder: cwdOf(pid) ?? '' }));

  return async (worktree, panes) => {
    const inPanes = new Set(panes.flatMap(({ pid }) => (pid ? withDescendants(pid) : [])));
    const real = realFolder(worktree);
    const elsewhere = others.filter(({ pid, folder }) => !inPanes.has(pid) && isInside(folder, real));
    const named = elsewhere.map(({ pid }) => `${programOf(pid)} (process ${pid})`);
    return [...(await runningInPanes(panes)), ...named].map(asTitle);
  };
}
