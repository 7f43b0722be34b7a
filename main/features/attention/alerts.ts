// Words the alerts that the reducer decides on, and says when each is raised, updated and withdrawn.
import type { Alert } from '../../../protocol/inbox';
import { paneTitle } from '../../../protocol/names';
import type { AlertKind } from '../../../protocol/status';
import { oneLine } from '../../../protocol/text';
import type { Pane } from '../../panes/pane';
import type { Panes } from '../../panes/panes';
import { lastResult } from '../../status/state';
import { branchIn } from '../../system/branch';
import { Emitter } from '../../system/emitter';
import { type Workspace, workspaceIn } from '../../workspaces/layout';
import type { LayoutStore } from '../../workspaces/layout-store';
import type { Ledger } from '../questions/ledger';
import { InboxAlerts } from './inbox-alerts';
import { silences } from './parking';
import { questionInShort } from './question-wording';

/** A report and the hook with its details come moments apart, and should make one notification. */
const GATHER_MS = 250;
const TITLE_CHARS = 80;
const BODY_CHARS = 240;

const HEADLINES: Record<AlertKind, string> = {
  needs_you: 'Needs you',
  finished: 'Finished',
  failed: 'Failed',
  silent: 'No word',
};

interface Standing {
  /** Lasts as long as the condition does. */
  condition: string | undefined;
  /** What it says, or null once it has been silenced. It then stays silent for the rest of its condition. */
  body: string | null;
}

/** A dialog that Codemux only observes has no question, so its pane tells who asks. */
function requestOf(pane: Pane, text: string): string {
  const question = pane.pendingQuestion;
  if (question) return questionInShort(question);
  const { agent } = pane.state;
  return agent ? questionInShort({ agent, cwd: pane.cwd, branch: branchIn(pane.cwd) ?? undefined, text }) : text;
}

/** A finished turn tells its last words, also where a monitor is drawn over them. */
function bodyOf(pane: Pane): string {
  const { detail, reason } = pane.view().status;
  const { alert, agent } = pane.state;
  if (alert === 'needs_you') return oneLine(requestOf(pane, detail ?? reason), BODY_CHARS);
  const result = lastResult(pane.state);
  const finished = result?.text ?? `${result?.agent ?? agent ?? 'The agent'} has finished its turn.`;
  return oneLine(alert === 'finished' ? finished : (detail ?? reason), BODY_CHARS);
}

export class Alerts {
  readonly raised = new Emitter<Alert>();
  /** With the alert's id. */
  readonly withdrawn = new Emitter<string>();
  private readonly standing = new Map<string, Standing>();
  /** The panes whose alerts may have changed. */
  private readonly due = new Set<string>();
  private readonly subscriptions: (() => void)[];
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly layout: LayoutStore,
    private readonly panes: Panes,
    ledger: Ledger,
  ) {
    const ofInbox = new InboxAlerts(layout, panes, ledger, {
      raise: (alert) => this.raise(alert),
      withdraw: (id) => this.withdrawn.emit(id),
    });
    this.subscriptions = [
      () => ofInbox.close(),
      // Not `changed`: a request becomes certain, and so deserves its alert, with no change to what is drawn.
      panes.updated.on(({ id, state }) => (state.alert || this.standing.has(id)) && this.reviewSoon([id])),
      layout.changed.on(() => this.reviewSoon(this.standing.keys())),
    ];
    this.reviewSoon(panes.all().map(({ id }) => id));
  }

  /** Nothing could answer a click on what was left behind. */
  close(): void {
    clearTimeout(this.timer);
    for (const unsubscribe of this.subscriptions) unsubscribe();
    for (const id of this.standing.keys()) this.end(id);
  }

  private reviewSoon(paneIds: Iterable<string>): void {
    for (const id of paneIds) this.due.add(id);
    if (this.due.size > 0) this.timer ??= setTimeout(() => this.review(), GATHER_MS).unref();
  }

  private review(): void {
    this.timer = undefined;
    for (const id of this.due) {
      this.due.delete(id);
      const pane = this.panes.find(id);
      if (pane?.state.alert) this.announce(pane, workspaceIn(this.layout.current, pane.workspaceId));
      else this.end(id);
    }
  }

  private announce(pane: Pane, workspace: Workspace): void {
    const { alert, announced, shown } = pane.state;
    if (!alert) return;
    const isOfResult = alert === 'finished' || alert === 'failed';
    const standingSince = (isOfResult && lastResult(pane.state)?.at) || shown.since;
    const condition = announced.at(-1);
    const earlier = this.standing.get(pane.id);
    const same = earlier?.condition === condition ? earlier : undefined;
    const body = same?.body === null || silences(workspace, standingSince) ? null : bodyOf(pane);
    if (body === null) this.end(pane.id);
    this.standing.set(pane.id, { condition, body });
    if (body === null || body === same?.body) return;
    const title = `${HEADLINES[alert]} · ${paneTitle(workspace, pane.view())}`;
    this.raise({ id: pane.id, pane_id: pane.id, title, body, update: same !== undefined });
  }

  private raise(alert: Alert): void {
    this.raised.emit({ ...alert, title: oneLine(alert.title, TITLE_CHARS), body: oneLine(alert.body, BODY_CHARS) });
  }

  private end(id: string): void {
    if (this.standing.get(id)?.body) this.withdrawn.emit(id);
    this.standing.delete(id);
  }
}
