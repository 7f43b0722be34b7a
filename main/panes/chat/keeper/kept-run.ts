// One run of a chat's agent, as the chat keeper holds it: its journal, and what must be known of it without the app.
import { CodemuxError, messageOf } from '../../../../protocol/errors';
import type { Answer } from '../../../../protocol/questions';
import type { ChatEvent, DriverPrompt, TrustOffer } from '../../../agents/shared/chat/driver';
import type { Backlog, RunEvent, RunPlan } from '../../chat-keepers/wire';
import { Underway } from '../underway';
import { BacklogSaver } from './backlog-saver';
import { DriverRun } from './driver-run';
import { Journal } from './journal';

interface KeptRunHost {
  idleMs(): number | null;
  /** The journal has a new entry. */
  added(): void;
  /** A turn or the run has ended. */
  settled(): void;
}

/** The names of an object's methods, including those of its class. */
function methodsOf(object: object | null): string[] {
  if (!object || object === Object.prototype) return [];
  const own = Object.entries(Object.getOwnPropertyDescriptors(object));
  const names = own.filter(([name, { value }]) => name !== 'constructor' && typeof value === 'function');
  return [...names.map(([name]) => name), ...methodsOf(Object.getPrototypeOf(object))];
}

export class KeptRun {
  readonly journal = new Journal();
  readonly backlogSaver: BacklogSaver;
  trustOffer: TrustOffer | null = null;
  isOver = false;
  private readonly run: DriverRun;
  private readonly underway = new Underway();
  private readonly openRequests = new Set<string>();
  private readonly steeredIds = new Set<string>();
  private promptedTurn = 0;
  private isInTurn = false;
  /** The last entry at the time when the agent last began to work. */
  private beganAtSeq = 0;
  private canResume = false;
  private hasScheduledPrompts = false;
  private hasSessionGrant = false;
  private idleTimer: NodeJS.Timeout | undefined;

  constructor(
    readonly id: string,
    readonly plan: RunPlan,
    backlogFile: string,
    private readonly host: KeptRunHost,
  ) {
    this.backlogSaver = new BacklogSaver(backlogFile, this);
    this.run = new DriverRun(plan, {
      event: (event) => this.take(event),
      isInTurn: () => this.isInTurn,
      spawned: (process) => this.record({ type: 'spawned', process }),
      ready: (driver) =>
        this.record({ type: 'ready', methods: methodsOf(driver), untrustedFolder: this.trustOffer?.folder ?? null }),
      lost: (cause) => this.finish({ type: 'lost', cause }),
    });
  }

  backlog(): Backlog {
    return { forgotten: this.journal.forgotten, promptedTurn: this.promptedTurn, entries: this.journal.entries };
  }

  forgetThrough(seq: number): void {
    this.journal.forgetThrough(seq);
    this.backlogSaver.removeIfForgotten();
  }

  prompt(turn: number, prompt: DriverPrompt): void {
    if (turn === this.promptedTurn || this.isOver) return;
    this.promptedTurn = turn;
    this.beginWork();
    try {
      this.run.driver?.prompt(prompt);
    } catch (error) {
      this.take({ type: 'turnEnded', outcome: 'failed', cause: messageOf(error) });
    }
  }

  async steer(id: string, prompt: DriverPrompt): Promise<void> {
    if (this.steeredIds.has(id)) return;
    this.steeredIds.add(id);
    // The turn may have ended while the prompt was on its way.
    const wasTaken = this.isInTurn && !!(await this.run.driver?.steer?.(prompt).catch(() => false));
    this.record({ type: 'steered', id, wasTaken });
  }

  answer(request: string, answer: Answer): void {
    if (this.openRequests.delete(request)) this.run.driver?.answer(request, answer);
  }

  closeTurn(seq: number): void {
    if (seq >= this.beganAtSeq) this.isInTurn = false;
    this.restartIdleTimer();
  }

  call(method: string, args: unknown[]): unknown {
    const { driver } = this.run;
    if (!driver) throw new CodemuxError('not_found', `${this.plan.label} is no longer running`);
    this.restartIdleTimer();
    return Reflect.apply(Reflect.get(driver, method), driver, args);
  }

  /** Resolves once none of the run's processes is left. */
  end(): Promise<void> {
    this.isOver = true;
    clearTimeout(this.idleTimer);
    this.backlogSaver.cancel();
    return this.run.end();
  }

  restartIdleTimer(): void {
    clearTimeout(this.idleTimer);
    const idleMs = this.host.idleMs();
    this.idleTimer = idleMs !== null && this.isIdle ? setTimeout(() => this.releaseIfIdle(), idleMs) : undefined;
  }

  /** Ending the agent now would lose nothing that its events tell of. */
  private get isIdle(): boolean {
    const { background, subagents } = this.underway;
    const isAtWork = this.isInTurn || background.size > 0 || subagents.size > 0 || this.openRequests.size > 0;
    const wouldForget = this.hasScheduledPrompts || this.hasSessionGrant || (!this.canResume && this.promptedTurn > 0);
    return !!this.run.driver && !isAtWork && !wouldForget;
  }

  private async releaseIfIdle(): Promise<void> {
    const timer = this.idleTimer;
    const hasCommands = await this.run.process?.hasCommandsLeft();
    if (timer !== this.idleTimer || !this.isIdle) return;
    if (hasCommands) this.restartIdleTimer();
    else this.finish({ type: 'released' });
  }

  private beginWork(): void {
    if (!this.isInTurn) this.run.process?.forgetStderr();
    this.isInTurn = true;
    this.beganAtSeq = this.journal.lastSeq + 1;
    this.restartIdleTimer();
  }

  private take(event: Exclude<ChatEvent, { type: 'broken' }>): void {
    this.underway.follow(event, Date.now());
    if (event.type === 'turnStarted') this.beginWork();
    else if (event.type === 'session') this.canResume = !event.endsWithProcess;
    else if (event.type === 'scheduled') this.hasScheduledPrompts = event.hasPrompts;
    else if (event.type === 'grantedForSession') this.hasSessionGrant = true;
    else if (event.type === 'notice') this.trustOffer = event.trust ?? this.trustOffer;
    else if (event.type === 'requestOpened') this.openRequests.add(event.id);
    else if (event.type === 'requestWithdrawn') this.openRequests.delete(event.id);
    else if (event.type === 'text' || event.type === 'tool') void this.run.process?.noteServers();
    else if (event.type === 'turnEnded') {
      this.isInTurn = false;
      this.run.process?.forgetStderr();
    }
    this.record(event);
    if (event.type === 'turnEnded') this.host.settled();
    if (this.journal.isFull) {
      const cause = `${this.plan.label} wrote more than could be kept while Codemux was away, so Codemux ended it.`;
      this.finish({ type: 'lost', cause });
    }
  }

  private record(event: RunEvent): void {
    if (this.isOver) return;
    this.journal.add(event);
    this.restartIdleTimer();
    this.host.added();
  }

  private finish(last: Extract<RunEvent, { type: 'lost' | 'released' }>): void {
    this.record(last);
    void this.end();
    this.host.settled();
  }
}
