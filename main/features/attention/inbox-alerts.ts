// Alerts for what is not part of any pane's status: agents' notices, and questions from outside the panes.
import type { Alert } from '../../../protocol/inbox';
import { folderName, paneTitle } from '../../../protocol/names';
import type { InboxItem } from '../../../protocol/questions';
import type { Panes } from '../../panes/panes';
import type { LayoutStore } from '../../workspaces/layout-store';
import type { Inbox } from '../questions/inbox';
import { questionInShort } from './question-wording';

export interface AlertSink {
  raise(alert: Alert): void;
  withdraw(id: string): void;
}

export class InboxAlerts {
  private readonly active = new Set<string>();
  private readonly unsubscribe: () => void;

  constructor(
    private readonly layout: LayoutStore,
    private readonly panes: Panes,
    private readonly inbox: Inbox,
    private readonly sink: AlertSink,
  ) {
    this.unsubscribe = inbox.changed.on((item) => {
      for (const id of this.active) {
        if (!inbox.items.some((one) => one.id === id && one.state === 'open')) this.end(id);
      }
      if (item?.state === 'open') this.announce(item);
    });
  }

  close(): void {
    this.unsubscribe();
    for (const id of this.active) this.end(id);
  }

  private announce({ id, kind, text, pane_id, agent, cwd }: InboxItem): void {
    const pane = pane_id === null ? undefined : this.panes.find(pane_id);
    const workspace = this.layout.current.workspaces.find((one) => one.id === pane?.workspaceId);
    if (pane && (kind !== 'notice' || pane.state.watched || workspace?.muted)) return;
    const place = pane && workspace ? paneTitle(workspace, pane.view()) : cwd && folderName(cwd);
    const title = [kind === 'notice' ? 'Notice' : 'Needs you', place || agent].filter(Boolean).join(' · ');
    const question = this.inbox.questions.find(id);
    this.sink.raise({
      id,
      pane_id,
      title,
      body: question ? questionInShort(question) : text,
      update: this.active.has(id),
    });
    this.active.add(id);
  }

  private end(id: string): void {
    this.active.delete(id);
    this.sink.withdraw(id);
  }
}
