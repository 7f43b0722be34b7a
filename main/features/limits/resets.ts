// Waits for each pane's usage limit to reset, and then continues its work if the user has chosen that.
import { messageOf } from '../../../protocol/errors';
import type { AnyPane } from '../../panes/kinds';
import { holdsFailedSession } from '../../status/limit';
import type { Limit } from '../../status/state';

/** The provider's clock may be a little behind this machine's. */
const AFTER_RESET_MS = 5000;
/** An agent that continues by itself waits a random time after the reset, and looks at its clock only now and then. */
const AGENT_CONTINUES_WITHIN_MS = 3 * 60_000;
/** Timers stand still while the machine sleeps, so a long wait looks at the wall clock this often. */
const CHECK_EVERY_MS = 30_000;

interface Parts {
  send(pane: AnyPane): Promise<void>;
  /** Tells the user why the pane's work was not continued. */
  report(pane: AnyPane, why: string): void;
}

interface Wait {
  limit: Limit;
  timer?: NodeJS.Timeout;
  /**
   * When this run of the app first saw that the limit had reset, by `performance.now()`. `AGENT_CONTINUES_WITHIN_MS`
   * counts from here, because the agent was suspended too if the machine slept through the reset.
   */
  noticedAt?: number;
}

export class Resets {
  private readonly waits = new Map<AnyPane, Wait>();
  private readonly sending = new Set<AnyPane>();
  private isClosed = false;

  constructor(private readonly parts: Parts) {}

  /** Call after any change of the pane. */
  follow(pane: AnyPane): void {
    const limit = pane.closed ? undefined : pane.state.result?.limit;
    const earlier = this.waits.get(pane);
    if (limit === earlier?.limit) return;
    clearTimeout(earlier?.timer);
    this.waits.delete(pane);
    if (!limit) return;
    const wait: Wait = { limit, noticedAt: limit.hasReset ? earlier?.noticedAt : undefined };
    this.waits.set(pane, wait);
    // Deferred, so that the pane does not change again while its listeners are still handling this change.
    wait.timer = setTimeout(() => this.check(pane, wait));
  }

  close(): void {
    this.isClosed = true;
    for (const { timer } of this.waits.values()) clearTimeout(timer);
  }

  private check(pane: AnyPane, wait: Wait): void {
    const { resetsAt, hasReset, agentContinues, continuation } = wait.limit;
    const checkIn = (ms: number) => {
      wait.timer = setTimeout(() => this.check(pane, wait), Math.min(ms, CHECK_EVERY_MS));
    };
    if (resetsAt === null || this.sending.has(pane)) return;
    const left = resetsAt - Date.now();
    if (continuation === 'sending') this.giveUp(pane, 'it stopped while it sent the prompt, which may have arrived');
    else if (!hasReset && left > 0) checkIn(left);
    else if (!hasReset) pane.tell('its usage limit has reset', { type: 'limitReset' });
    else if (continuation) {
      wait.noticedAt ??= performance.now();
      const leftToAgent = wait.noticedAt + AGENT_CONTINUES_WITHIN_MS - performance.now();
      const dueIn = Math.max(left + AFTER_RESET_MS, agentContinues && holdsFailedSession(pane.state) ? leftToAgent : 0);
      if (dueIn > 0) checkIn(dueIn);
      else void this.continue(pane);
    }
  }

  private async continue(pane: AnyPane): Promise<void> {
    this.sending.add(pane);
    // The pane saves this step before anything is sent, so that no crash can lead to a second prompt.
    pane.tell('Codemux continues at the reset', { type: 'continuationSet', continuation: 'sending' });
    try {
      await this.parts.send(pane);
    } catch (error) {
      // If the app is quitting, its next run reports this.
      if (!this.isClosed && !pane.closed && pane.state.result?.limit?.continuation) this.giveUp(pane, messageOf(error));
    } finally {
      this.sending.delete(pane);
    }
  }

  private giveUp(pane: AnyPane, why: string): void {
    pane.tell('Codemux could not continue', { type: 'continuationSet', continuation: null });
    this.parts.report(pane, why);
  }
}
