// Alerts for the permission requests of agents in terminals outside Codemux. They are raised only when Codemux has no
// question for the request, as when answering is turned off.

import { folderName } from '../../../protocol/names';
import { oneLine } from '../../../protocol/text';
import type { Manifests } from '../../agents/manifests';
import type { Questions } from '../../panes/questions/questions';
import { certainlyNeedsUser } from '../../status/state';
import type { LiveBus } from '../bus/live-bus';
import { stateOf } from '../bus/outside-hooks';
import type { Alerts } from './alerts';

/** A hook that waits for an answer opens its question within this time, and the question has its own alert. */
const DEBOUNCE_MS = 1000;
const BODY_CHARS = 240;

interface Dependencies {
  bus: LiveBus;
  questions: Questions;
  manifests: Manifests;
  alerts: Alerts;
}

export class ElsewhereAlerts {
  /** By the agent's key: whether the alert is showing. An alert that a question has replaced does not come back. */
  private readonly active = new Map<string, boolean>();
  private readonly subscriptions: (() => void)[];
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly parts: Dependencies) {
    const reviewSoon = () => this.reviewSoon();
    this.subscriptions = [parts.bus.changed.on(reviewSoon), parts.questions.opened.on(reviewSoon)];
  }

  close(): void {
    clearTimeout(this.timer);
    for (const unsubscribe of this.subscriptions) unsubscribe();
    for (const key of this.active.keys()) this.withdraw(key);
  }

  private reviewSoon(): void {
    this.timer ??= setTimeout(() => this.review(), DEBOUNCE_MS).unref();
  }

  private review(): void {
    this.timer = undefined;
    const { bus, questions, manifests } = this.parts;
    // A question from before a restart has had its alert, and may be about to return.
    if (questions.saved.awaitsAskers) {
      this.reviewSoon();
      return;
    }
    const waiting = bus
      .agentRecords()
      .map(([, record]) => record)
      .filter((record) => record.entry.status === 'permission' && certainlyNeedsUser(stateOf(record, manifests)));
    for (const key of this.active.keys()) {
      if (waiting.some(({ entry }) => entry.key === key)) continue;
      this.withdraw(key);
      this.active.delete(key);
    }
    for (const { key, agent, cwd, detail = 'A dialog is open' } of waiting.map(({ entry }) => entry)) {
      if (questions.all().some((question) => question.key === key)) this.withdraw(key);
      else if (!this.active.has(key)) {
        this.active.set(key, true);
        const title = `Needs you · ${cwd ? folderName(cwd) : agent}`;
        this.parts.alerts.raised.emit({
          id: key,
          pane_id: null,
          title,
          body: oneLine(detail, BODY_CHARS),
          update: false,
        });
      }
    }
  }

  private withdraw(key: string): void {
    if (this.active.get(key)) this.parts.alerts.withdrawn.emit(key);
    this.active.set(key, false);
  }
}
