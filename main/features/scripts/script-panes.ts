// The panes that a repository's commands run in. Like any pane, one shows a shell once its command has ended.
import type { Launcher } from '../../panes/launcher';
import type { Panes } from '../../panes/panes';
import { runningInPanes } from '../../panes/running';
import type { TerminalPane } from '../../panes/terminal/terminal-pane';
import { untilPane, waitLimits } from '../../panes/wait';
import { descendantsOf, endProcesses, refOf, refreshProcesses } from '../../system/processes';
import type { ClosedList } from '../../workspaces/closed';
import { activeTabOf, addPane, removePane, workspaceIn } from '../../workspaces/layout';
import type { LayoutStore } from '../../workspaces/layout-store';
import { launchOf, type Script } from './script-shell';

const EXIT_ARRIVES_WITHIN_MS = 10_000;

/** A set-up is shown below the pane that waits for it. A server has a tab of its own. */
const PLACES = { setup: { name: 'Set-up', isSplit: true }, run: { name: 'Run', isSplit: false } };
type PaneScript = keyof typeof PLACES;

interface Parts {
  layout: LayoutStore;
  panes: Panes;
  closed: ClosedList;
  launcher: Launcher;
}

export class ScriptPanes {
  constructor(private readonly parts: Parts) {}

  find(paneId: string | null | undefined): TerminalPane | undefined {
    const pane = this.parts.panes.find(paneId ?? '');
    return pane?.kind === 'terminal' ? pane : undefined;
  }

  /** The script's last pane, unless that has closed or the user runs something in it. Otherwise a new, empty pane. */
  async take(workspaceId: string, script: PaneScript, lastPaneId: string | null | undefined): Promise<TerminalPane> {
    const { layout, panes } = this.parts;
    // An earlier run may still be ending, in a pane that has just been closed.
    await panes.closed();
    const last = this.find(lastPaneId);
    if (last && (await isFree(last)) && !last.closed) return last;
    if (last) release(last);
    panes.checkRoom();
    const { name, isSplit } = PLACES[script];
    const { id } = layout.change((draft) => {
      const pane_id = isSplit && activeTabOf(workspaceIn(draft, workspaceId))?.active_pane_id;
      return addPane(draft, workspaceId, { name, split: pane_id ? { pane_id, direction: 'down' } : undefined });
    });
    return panes.get(id) as TerminalPane;
  }

  async start(pane: TerminalPane, script: Script): Promise<void> {
    const { launcher } = this.parts;
    const launch = await launchOf(launcher, script, await launcher.environmentFor(pane));
    pane.isDrivenByAgent = true;
    await pane.replaceShell(launch);
  }

  /** Ends the pane's command as Ctrl+C would, and kills what ignores that. */
  async stop(pane: TerminalPane): Promise<void> {
    const { pid } = pane;
    if (pid === null || pane.commandOutcome !== 'running') return;
    await refreshProcesses();
    await endProcesses([refOf(pid) ?? [], descendantsOf(pid)].flat(), 'SIGINT');
    const limits = waitLimits(new AbortController().signal, EXIT_ARRIVES_WITHIN_MS);
    await untilPane(
      pane,
      () => pane.commandOutcome !== 'running',
      () => true,
      limits,
    );
  }

  /** Closes the pane so that it can be reopened, unless the user runs something in it. */
  async close(pane: TerminalPane): Promise<void> {
    release(pane);
    if ((await isFree(pane)) && !pane.closed) await this.parts.closed.closing.closePane(pane.id);
  }

  /** Closes the pane for good, without an entry among the closed panes. */
  discard({ id, workspaceId }: TerminalPane): void {
    const { layout, closed } = this.parts;
    const records = workspaceIn(layout.current, workspaceId).panes.filter((record) => record.id === id);
    layout.changeEvenIfUnsaved((draft) => removePane(draft, id));
    void closed.retention.deleteFilesOf(records);
  }
}

const isFree = async (pane: TerminalPane): Promise<boolean> =>
  pane.state.agent === null && (pane.isUnused || (await runningInPanes([pane])).length === 0);

/** The pane no longer shows the state of its script. */
function release(pane: TerminalPane): void {
  pane.tell('its script is over', { type: 'scriptChanged', script: null });
  pane.tell('its script is over', { type: 'looked' });
}
