// The main thread's turns.

import * as z from 'zod';
import { ALLOW } from '../../../../protocol/choices';
import type { Answer } from '../../../../protocol/questions';
import type { LimitReport } from '../../../status/signal';
import type { DriverContext } from '../../shared/chat/driver';
import type { OpenRequests } from '../../shared/chat/requests';
import type { Payload } from '../../shared/payload';
import { planApproval } from '../../shared/permission';
import { resetOfFullWindows } from '../limits';
import { type Rpc, RpcError } from '../rpc';
import type { Choices } from './choices';
import { errorSchema, failureOf } from './failures';

export const turnSchema = z.object({ id: z.string(), status: z.string(), error: errorSchema.nullish() });

const PLAN_REQUEST = 'plan';

export class Turns {
  /**
   * The phase is `proposing` when Codex's own turn has ended with a plan. Codex leaves it to its client to ask the user
   * to approve the plan.
   */
  private phase: 'running' | 'proposing' | null = null;
  private id = '';
  private plan: string | null = null;
  private isInterrupting = false;
  /** When the plan's full windows reset, as reported during this turn. */
  private resetsAt: number | null = null;

  constructor(
    private readonly context: DriverContext,
    private readonly rpc: Rpc,
    private readonly threadId: string,
    private readonly choices: Choices,
    private readonly requests: OpenRequests,
  ) {}

  prompt(input: object[]): void {
    this.phase = null;
    const params = { threadId: this.threadId, input, ...this.choices.overrides() };
    this.rpc.call('turn/start', params, z.unknown()).catch((error) => {
      // If Codex has exited, the chat reports that itself.
      if (error instanceof RpcError) this.end({ outcome: 'failed', cause: error.message });
    });
  }

  async compact(): Promise<void> {
    await this.applyChoices();
    await this.rpc.call('thread/compact/start', { threadId: this.threadId }, z.unknown());
  }

  async review(instructions: string): Promise<void> {
    const target = instructions ? { type: 'custom', instructions } : { type: 'uncommittedChanges' };
    await this.applyChoices();
    await this.rpc.call('review/start', { threadId: this.threadId, target }, z.unknown());
  }

  /** Adds the user's words to the turn under way. Codex refuses that during a review or a compaction. */
  async steer(input: object[]): Promise<void> {
    await this.rpc.call('turn/steer', { threadId: this.threadId, expectedTurnId: this.id, input }, z.unknown());
  }

  giveReason(text: string): void {
    this.steer([{ type: 'text', text }]).catch((error: Error) => {
      this.context.emit({ type: 'notice', text: `${this.context.label} did not take your reason: ${error.message}` });
    });
  }

  async interrupt(): Promise<void> {
    if (this.phase === 'proposing') this.end({ outcome: 'interrupted' });
    this.isInterrupting = this.context.isInTurn();
    if (this.phase === 'running') await interruptTurn(this.rpc, this.threadId, this.id);
  }

  started(id: string): void {
    if (!this.context.isInTurn()) this.context.emit({ type: 'turnStarted' });
    this.requests.withdraw(PLAN_REQUEST);
    this.phase = 'running';
    this.resetsAt = null;
    // A thread is stored only from its first turn on.
    if (!this.id) this.context.emit({ type: 'session', id: this.threadId });
    this.id = id;
    if (this.isInterrupting) void this.interrupt();
  }

  rateLimitsUpdated(params: Payload): void {
    this.resetsAt = resetOfFullWindows(params, 'rateLimits', 'server') ?? this.resetsAt;
  }

  proposed(plan: string): void {
    this.plan = plan;
  }

  completed({ status, error }: z.infer<typeof turnSchema>): void {
    const { plan } = this;
    this.plan = null;
    if (status === 'interrupted') this.end({ outcome: 'interrupted' });
    else if (status !== 'completed') {
      const limit = error?.codexErrorInfo === 'usageLimitExceeded' ? { resetsAt: this.resetsAt } : undefined;
      this.end({ outcome: 'failed', cause: failureOf(error ?? { message: '' }, this.context.label), limit });
    } else if (plan && !this.isInterrupting) {
      this.phase = 'proposing';
      const mode = this.choices.modeAfterPlan();
      const asking = planApproval(plan, `Carries out the plan in the mode “${mode.label}”`);
      this.requests.add(PLAN_REQUEST, { askings: [asking], settle: ([answer]) => this.decide(answer, mode.id) });
    } else this.end({ outcome: 'finished' });
  }

  /** A review and a compaction take no settings of their own. An older Codex lacks this method, and uses its last ones. */
  private async applyChoices(): Promise<void> {
    const params = { threadId: this.threadId, ...this.choices.overrides() };
    await this.rpc.call('thread/settings/update', params, z.unknown()).catch(() => {});
  }

  private decide(answer: Answer | undefined, mode: string): void {
    const isApproved = answer?.choices[0] === ALLOW.id;
    if (isApproved) this.choices.configure({ mode });
    const text = isApproved ? 'Implement the plan.' : answer?.text;
    if (text) this.prompt([{ type: 'text', text }]);
    else this.end({ outcome: 'interrupted' });
  }

  end(
    ending: { outcome: 'finished' | 'interrupted' } | { outcome: 'failed'; cause: string; limit?: LimitReport },
  ): void {
    if (!this.context.isInTurn()) return;
    this.phase = null;
    this.isInterrupting = false;
    this.requests.withdrawAllOf(undefined);
    this.context.emit({ type: 'turnEnded', ...ending });
  }
}

/** Codex refuses to interrupt a turn that has just ended. That error is ignored, since the turn is over either way. */
export const interruptTurn = (rpc: Rpc, threadId: string, turnId: string): Promise<unknown> =>
  rpc.call('turn/interrupt', { threadId, turnId }, z.unknown()).catch(() => {});
