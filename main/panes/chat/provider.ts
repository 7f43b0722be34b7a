// One run of a chat's agent: its driver and its process, until either can do no more.
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../../protocol/errors';
import type { Answer } from '../../../protocol/questions';
import { loadChatDriver } from '../../agents/chat-drivers';
import type { ChatEvent, Driver, DriverContext } from '../../agents/shared/chat/driver';
import { newId } from '../../system/ids';
import { ProviderProcess } from './provider-process';

/** A process's last output, its exit and its driver's word on it come in any order, within this. */
const LAST_WORDS_MS = 250;
/** While it starts, a driver gets longer to explain an exit, or to try again. */
const STARTING_LAST_WORDS_MS = 2000;
const STOPS_WITHIN_MS = 10_000;

export interface ProviderPlan extends Omit<DriverContext, 'spawn' | 'emit' | 'isInTurn'> {
  protocol: string;
  dialect: string;
  startsWithinMs: number;
}

export interface ProviderListener {
  /** Its ids are unique among all runs. */
  event(event: Exclude<ChatEvent, { type: 'broken' }>): void;
  isInTurn(): boolean;
  /** At most once, and nothing follows. */
  lost(cause: string): void;
}

const sentence = (text: string) => text.trim().replace(/(?<![.!?…:])$/, '.');

export class Provider {
  /** Null if it never got as far as taking prompts. */
  readonly ready: Promise<Driver | null>;
  driver: Driver | null = null;
  /** The latest, where the driver has started several. */
  process: ProviderProcess | null = null;
  private label = 'The agent';
  private isOver = false;
  private deadline: NodeJS.Timeout | undefined;
  private giveUp = () => {};
  private readonly processes: ProviderProcess[] = [];
  private readonly prefix = `${newId()}:`;

  constructor(
    plan: Promise<ProviderPlan>,
    private readonly listener: ProviderListener,
  ) {
    this.ready = new Promise((resolve) => {
      this.giveUp = () => resolve(null);
      plan.then((known) => this.start(known)).then(resolve, (error) => this.fail(messageOf(error)));
    });
  }

  answer(requestId: string, answer: Answer): void {
    this.driver?.answer(requestId.slice(this.prefix.length), answer);
  }

  /** Tells whether the background command has ended. */
  async stop(backgroundId: string): Promise<boolean> {
    const stopped = this.driver?.stop(backgroundId.slice(this.prefix.length)).catch(() => false);
    return !!(await Promise.race([stopped, sleep(STOPS_WITHIN_MS, false, { ref: false })]));
  }

  /** Resolves once none of its processes is left. */
  async end(): Promise<void> {
    this.isOver = true;
    clearTimeout(this.deadline);
    this.giveUp();
    // First, while the descendants still have their parents.
    const ended = this.processes.map((process) => process.end());
    this.driver?.close();
    this.driver = null;
    await Promise.all(ended);
  }

  private async start({ protocol, dialect, startsWithinMs, ...context }: ProviderPlan): Promise<Driver | null> {
    this.label = context.label;
    const startDriver = await loadChatDriver(protocol, dialect);
    if (this.isOver) return null;
    const tooLate = `${this.label} did not start within ${startsWithinMs / 1000} seconds`;
    this.deadline = setTimeout(() => this.fail(tooLate), startsWithinMs);
    const driver = await startDriver({
      ...context,
      spawn: (program, args, env) => this.spawn(new ProviderProcess(program, args, context.cwd, env)),
      emit: (event) => this.emit(event),
      isInTurn: () => this.listener.isInTurn(),
    });
    clearTimeout(this.deadline);
    if (this.isOver) driver.close();
    else this.driver = driver;
    return this.driver;
  }

  private spawn(process: ProviderProcess) {
    void (this.isOver ? process : this.process)?.end();
    this.process = process;
    this.processes.push(process);
    void process.exited.then(async () => {
      await sleep(this.driver ? LAST_WORDS_MS : STARTING_LAST_WORDS_MS, null, { ref: false });
      if (this.process === process && !this.isOver) this.lose(null);
    });
    return process.child;
  }

  private emit(event: ChatEvent): void {
    if (this.isOver) return;
    if (event.type === 'broken') {
      void this.fail(event.cause);
      return;
    }
    if (event.type === 'backgroundStarted' || event.type === 'turnEnded') void this.process?.remember();
    const own = 'id' in event && event.type !== 'session' ? { ...event, id: this.prefix + event.id } : event;
    const isSubagents = own.type === 'requestOpened' && own.subagent;
    this.listener.event(isSubagents ? { ...own, subagent: this.prefix + own.subagent } : own);
  }

  private async fail(cause: string): Promise<void> {
    // One that still talks has no exit to wait for, and must not be given another prompt meanwhile.
    const isTalking = this.driver && this.process?.child.stdout.readable;
    await (this.process && !isTalking ? sleep(LAST_WORDS_MS) : null);
    if (!this.isOver) this.lose(cause);
  }

  /** Without a cause, its exit is all that is known. */
  private lose(cause: string | null): void {
    const { fate, lastWords = '' } = this.process ?? {};
    const what = sentence(cause ?? `${this.label} ${fate}`);
    this.listener.lost(lastWords && !what.includes(lastWords) ? `${what} It last wrote: ${lastWords}` : what);
    void this.end();
  }
}
