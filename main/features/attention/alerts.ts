// Writes the text of the alerts that the reducer decides on, and raises, updates and withdraws them.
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
import type { Inbox } from '../questions/inbox';
import { InboxAlerts } from './inbox-alerts';
import { silences } from './parking';
import { questionInShort } from './question-wording';

/** A terminal status report and the hook with its details come moments apart, and should make one notification. */
const DEBOUNCE_MS = 250;
const TITLE_CHARS = 80;
const BODY_CHARS = 240;

const HEADLINES: Record<AlertKind, string> = {
  needs_you: 'Needs you',
  finished: 'Finished',
  failed: 'Failed',
  silent: 'No word',
};

interface ActiveAlert {
  /** The id of the condition that the alert is about. */
  condition: string | undefined;
  /** The alert's text, or null once it has been silenced. It then stays silent until the condition ends. */
  body: string | null;
}

/** A dialog that Codemux cannot answer has no `Question`, so the text names the pane's agent and folder instead. */
function requestOf(pane: Pane, text: string): string {
  const question = pane.pendingQuestion;
  if (question) return questionInShort(question);
  const { agent } = pane.state;
  return agent ? questionInShort({ agent, cwd: pane.cwd, branch: branchIn(pane.cwd) ?? undefined, text }) : text;
}

/** A finished turn's alert has the agent's final message, even if the pane shows Monitoring. */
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
  /** Emits the alert's id. */
  readonly withdrawn = new Emitter<string>();
  private readonly active = new Map<string, ActiveAlert>();
  /** The panes whose alerts may have changed. */
  private readonly due = new Set<string>();
  /** Under `serve`, nobody can be alerted until the first window has attached. Alerts wait for that. */
  private hasHadListener = false;
  private readonly subscriptions: (() => void)[];
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly layout: LayoutStore,
    private readonly panes: Panes,
    inbox: Inbox,
  ) {
    const ofInbox = new InboxAlerts(layout, panes, inbox, {
      raise: (alert) => this.raise(alert),
      withdraw: (id) => this.withdrawn.emit(id),
    });
    this.subscriptions = [
      () => ofInbox.close(),
      // Listen to `updated` rather than `changed`: a request can become certain, and so need an alert, without any
      // visible change to the pane.
      panes.updated.on(({ id, state }) => (state.alert || this.active.has(id)) && this.reviewSoon([id])),
      layout.changed.on(() => this.reviewSoon(this.active.keys())),
    ];
    this.reviewSoon(panes.all().map(({ id }) => id));
  }

  /** Call this when `raised` is about to gain a listener. */
  reviewWaiting(): void {
    this.reviewSoon([...this.due]);
  }

  /** Withdraws every alert, since nothing could handle a click on one after the app has quit. */
  close(): void {
    clearTimeout(this.timer);
    for (const unsubscribe of this.subscriptions) unsubscribe();
    for (const id of this.active.keys()) this.end(id);
  }

  private reviewSoon(paneIds: Iterable<string>): void {
    for (const id of paneIds) this.due.add(id);
    if (this.due.size > 0) this.timer ??= setTimeout(() => this.review(), DEBOUNCE_MS).unref();
  }

  private review(): void {
    this.timer = undefined;
    this.hasHadListener ||= this.raised.hasListeners;
    if (!this.hasHadListener) return;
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
    const activeSince = (isOfResult && lastResult(pane.state)?.at) || shown.since;
    const condition = announced.at(-1);
    const earlier = this.active.get(pane.id);
    const same = earlier?.condition === condition ? earlier : undefined;
    const body = same?.body === null || silences(workspace, activeSince) ? null : bodyOf(pane);
    if (body === null) this.end(pane.id);
    this.active.set(pane.id, { condition, body });
    if (body !== null && body !== same?.body) {
      const title = `${HEADLINES[alert]} · ${paneTitle(workspace, pane.view())}`;
      this.raise({ id: pane.id, pane_id: pane.id, title, body, update: same !== undefined });
    }
    if (condition) pane.noteAlerted(condition);
  }

  private raise(alert: Alert): void {
    this.raised.emit({ ...alert, title: oneLine(alert.title, TITLE_CHARS), body: oneLine(alert.body, BODY_CHARS) });
  }

  private end(id: string): void {
    if (this.active.get(id)?.body) this.withdrawn.emit(id);
    this.active.delete(id);
  }
}
