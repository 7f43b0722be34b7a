// Alerts for approvals under Elsewhere that are no question of Codemux's, as when answering is off.

import { folderName } from '../../../protocol/names';
import { oneLine } from '../../../protocol/text';
import type { Manifests } from '../../agents/manifests';
import type { Questions } from '../../panes/questions/questions';
import { certainlyNeedsUser } from '../../status/state';
import type { LiveBus } from '../bus/live-bus';
import { stateOf } from '../bus/outside-hooks';
import type { Alerts } from './alerts';

/** A hook that waits for an answer opens its question within this time, and that has an alert of its own. */
const GATHER_MS = 1000;
const BODY_CHARS = 240;

interface Dependencies {
  bus: LiveBus;
  questions: Questions;
  manifests: Manifests;
  alerts: Alerts;
}

export class ElsewhereAlerts {
  /** By the agent's key: whether the alert is on show. One that a question has replaced does not come back. */
  private readonly standing = new Map<string, boolean>();
  private readonly subscriptions: (() => void)[];
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly parts: Dependencies) {
    const reviewSoon = () => {
      this.timer ??= setTimeout(() => this.review(), GATHER_MS).unref();
    };
    this.subscriptions = [parts.bus.changed.on(reviewSoon), parts.questions.opened.on(reviewSoon)];
  }

  close(): void {
    clearTimeout(this.timer);
    for (const unsubscribe of this.subscriptions) unsubscribe();
    for (const key of this.standing.keys()) this.withdraw(key);
  }

  private review(): void {
    this.timer = undefined;
    const { bus, questions, manifests } = this.parts;
    const waiting = bus
      .agentRecords()
      .map(([, record]) => record)
      .filter((record) => record.entry.status === 'permission' && certainlyNeedsUser(stateOf(record, manifests)));
    for (const key of this.standing.keys()) {
      if (waiting.some(({ entry }) => entry.key === key)) continue;
      this.withdraw(key);
      this.standing.delete(key);
    }
    for (const { key, agent, cwd, detail = 'A dialog is open' } of waiting.map(({ entry }) => entry)) {
      if (questions.all().some((question) => question.key === key)) this.withdraw(key);
      else if (!this.standing.has(key)) {
        this.standing.set(key, true);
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
    if (this.standing.get(key)) this.parts.alerts.withdrawn.emit(key);
    this.standing.set(key, false);
  }
}
