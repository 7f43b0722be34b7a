// Turns the bells and desktop notifications of programs in terminals into notices in the inbox.
import type { Manifests } from '../../agents/manifests';
import type { Panes } from '../../panes/panes';
import type { TerminalPane } from '../../panes/terminal/terminal-pane';
import type { Terminals } from '../../terminals/types';
import type { LiveBus } from '../bus/live-bus';
import type { Feature } from '../feature';
import type { Inbox } from '../questions/inbox';
import { PaneNotices } from './pane-notices';
import { isFromReportingAgent } from './reporting-agents';

interface Dependencies {
  panes: Panes;
  terminals: Terminals;
  manifests: Manifests;
  bus: LiveBus;
  inbox: Inbox;
}

export function start(deps: Dependencies): Feature {
  const { panes, terminals, inbox } = deps;
  const byPane = new WeakMap<TerminalPane, PaneNotices>();

  function follow(pane: TerminalPane): void {
    const notices =
      byPane.get(pane) ??
      new PaneNotices(pane, inbox, async () => {
        // This fails if the terminal has closed or its keeper does not answer, and the pane shows either.
        const taken = await terminals.takeNotifications(pane.terminalId).catch(() => []);
        const isDuplicate = await Promise.all(taken.map((one) => isFromReportingAgent(one, pane, deps)));
        return taken.filter((_, index) => !isDuplicate[index]);
      });
    byPane.set(pane, notices);
    notices.follow();
  }

  const unsubscribe = panes.updated.on((pane) => pane.kind === 'terminal' && follow(pane));
  for (const pane of panes.terminals()) follow(pane);
  return {
    stop() {
      unsubscribe();
      for (const pane of panes.terminals()) byPane.get(pane)?.stop();
    },
  };
}
