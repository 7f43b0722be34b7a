// The notices of one terminal pane: when they are fetched, how many may be open, and when they close.
import { createHash } from 'node:crypto';
import type { InboxItem } from '../../../protocol/questions';
import type { TerminalPane } from '../../panes/terminal/terminal-pane';
import type { TerminalNotification } from '../../terminals/types';
import type { Inbox } from '../questions/inbox';

/** An agent may ring just before its first hook or report, which has to arrive before the bell can be judged. */
const WAIT_MS = 500;
/** With this many open, a new notice replaces the newest. So a flood cannot push other panes' notices out. */
const MAX_OPEN = 5;
const WAIT_WHEN_FULL_MS = 5000;
const KEY_PREFIX = 'terminal:';
const BELL_TEXT = 'A program rang the bell.';

/** Without an id of the program's, the text is the key, so that a repeated notification is one notice. */
const keyOf = ({ id, text }: TerminalNotification): string =>
  KEY_PREFIX + (id ?? (text === null ? 'bell' : createHash('sha256').update(text).digest('hex').slice(0, 12)));

export class PaneNotices {
  private notifiedAt: number | undefined;
  private wasWatched = false;
  /** When the user last looked away from the pane. They have seen what came before. */
  private watchedUntil = -Infinity;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly pane: TerminalPane,
    private readonly inbox: Inbox,
    private readonly take: () => Promise<TerminalNotification[]>,
  ) {}

  /** Called after every change of the pane. */
  follow(): void {
    const { state, terminal } = this.pane;
    if (state.watched && !this.wasWatched) for (const { id } of this.open()) this.inbox.resolve(id, this.sender);
    if (!state.watched && this.wasWatched) this.watchedUntil = Date.now();
    this.wasWatched = state.watched;

    const notifiedAt = terminal.own?.notifiedAt;
    if (notifiedAt === undefined || notifiedAt === this.notifiedAt) return;
    this.notifiedAt = notifiedAt;
    this.timer ??= setTimeout(() => this.raise(), this.open().length < MAX_OPEN ? WAIT_MS : WAIT_WHEN_FULL_MS);
  }

  stop(): void {
    clearTimeout(this.timer);
  }

  private get sender() {
    return { pane_id: this.pane.id, agent: this.pane.state.agent, cwd: this.pane.cwd };
  }

  /** Newest first. */
  private open(): InboxItem[] {
    return this.inbox.items.filter(
      ({ pane_id, key, state }) => pane_id === this.pane.id && state === 'open' && key?.startsWith(KEY_PREFIX),
    );
  }

  private async raise(): Promise<void> {
    this.timer = undefined;
    const taken = await this.take();
    if (this.pane.closed || this.pane.state.watched) return;
    const keys = this.open().map(({ key }) => key);
    const texts = new Map<string | null, string>();
    for (const notification of taken.filter(({ at }) => at > this.watchedUntil)) {
      const key = keyOf(notification);
      if (!keys.includes(key) && keys.length < MAX_OPEN) keys.unshift(key);
      texts.set(keys.includes(key) ? key : (keys[0] ?? key), notification.text ?? BELL_TEXT);
    }
    // Programs often send a bell with a notification, for terminals that show no notifications. Drop that bell.
    if (taken.some(({ text }) => text !== null)) texts.delete(`${KEY_PREFIX}bell`);
    for (const [key, text] of texts) this.inbox.notify(text, key, this.sender);
  }
}
