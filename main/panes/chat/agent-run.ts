// One run of a chat's agent: its process and the driver that talks to it, until either of them ends.
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../../protocol/errors';
import type { Answer } from '../../../protocol/questions';
import { loadChatDriver } from '../../agents/chat-drivers';
import { markingBrokenReplies } from '../../agents/shared/chat/broken-replies';
import type { ChatEvent, Driver, DriverContext } from '../../agents/shared/chat/driver';
import { newId } from '../../system/ids';
import { ChatProcess } from './chat-process';

/** A process's last output, its exit and the driver's error arrive in any order, within this time. */
const EXIT_DETAILS_MS = 250;
/** While the agent starts, the driver gets longer to explain an exit, or to try again. */
const STARTING_EXIT_DETAILS_MS = 2000;
const STOPS_WITHIN_MS = 10_000;

export interface RunPlan extends Omit<DriverContext, 'spawn' | 'emit' | 'isInTurn'> {
  protocol: string;
  dialect: string;
  startsWithinMs: number;
}

export interface RunListener {
  /** The ids in events are unique among all runs. */
  event(event: Exclude<ChatEvent, { type: 'broken' }>): void;
  isInTurn(): boolean;
  /** The run has failed. This is called at most once, and no event follows it. */
  lost(cause: string): void;
}

const sentence = (text: string) => text.trim().replace(/(?<![.!?…:])$/, '.');

export class AgentRun {
  /** Resolves with null if the agent never became ready for prompts. */
  readonly ready: Promise<Driver | null>;
  driver: Driver | null = null;
  /** The latest process, if the driver has started several. */
  process: ChatProcess | null = null;
  private label = 'The agent';
  private isOver = false;
  private deadline: NodeJS.Timeout | undefined;
  private giveUp = () => {};
  private readonly processes: ChatProcess[] = [];
  private readonly prefix = `${newId()}:`;

  constructor(
    plan: Promise<RunPlan>,
    private readonly listener: RunListener,
  ) {
    this.ready = new Promise((resolve) => {
      this.giveUp = () => resolve(null);
      plan.then((known) => this.start(known)).then(resolve, (error) => this.fail(messageOf(error)));
    });
  }

  answer(requestId: string, answer: Answer): void {
    this.driver?.answer(requestId.slice(this.prefix.length), answer);
  }

  /** Asks the agent to stop a background command. Resolves with whether the command has ended. */
  async stop(backgroundId: string): Promise<boolean> {
    const stopped = this.driver?.stop(backgroundId.slice(this.prefix.length)).catch(() => false);
    return !!(await Promise.race([stopped, sleep(STOPS_WITHIN_MS, false, { ref: false })]));
  }

  /** Resolves once none of this run's processes is left. */
  async end(): Promise<void> {
    this.isOver = true;
    clearTimeout(this.deadline);
    this.giveUp();
    // End the processes first, while their descendants can still be found through their parents.
    const ended = this.processes.map((process) => process.end());
    this.driver?.close();
    this.driver = null;
    await Promise.all(ended);
  }

  private async start({ protocol, dialect, startsWithinMs, ...context }: RunPlan): Promise<Driver | null> {
    this.label = context.label;
    const startDriver = await loadChatDriver(protocol, dialect);
    if (this.isOver) return null;
    const tooLate = `${this.label} did not start within ${startsWithinMs / 1000} seconds`;
    this.deadline = setTimeout(() => this.fail(tooLate), startsWithinMs);
    const driver = await startDriver({
      ...context,
      spawn: (program, args, env) => this.spawn(new ChatProcess(program, args, context.cwd, env)),
      emit: markingBrokenReplies((event) => this.emit(event)),
      isInTurn: () => this.listener.isInTurn(),
    });
    clearTimeout(this.deadline);
    if (this.isOver) driver.close();
    else this.driver = driver;
    return this.driver;
  }

  private spawn(process: ChatProcess) {
    void (this.isOver ? process : this.process)?.end();
    this.process = process;
    this.processes.push(process);
    void process.exited.then(async () => {
      await sleep(this.driver ? EXIT_DETAILS_MS : STARTING_EXIT_DETAILS_MS, null, { ref: false });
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
    if (own.type !== 'requestOpened') this.listener.event(own);
    else {
      const call = own.call && { ...own.call, id: this.prefix + own.call.id };
      this.listener.event({ ...own, call, subagent: own.subagent && this.prefix + own.subagent });
    }
  }

  private async fail(cause: string): Promise<void> {
    // Wait for the exit, whose message may explain the failure. But a process whose output is still open may never
    // exit, and must not get another prompt meanwhile.
    const isOutputOpen = this.driver && this.process?.child.stdout.readable;
    await (this.process && !isOutputOpen ? sleep(EXIT_DETAILS_MS) : null);
    if (!this.isOver) this.lose(cause);
  }

  /** Reports that the run has failed, and ends it. Without a `cause`, the message says only how the process exited. */
  private lose(cause: string | null): void {
    const { exitPhrase, stderrTail = '' } = this.process ?? {};
    const what = sentence(cause ?? `${this.label} ${exitPhrase}`);
    this.listener.lost(stderrTail && !what.includes(stderrTail) ? `${what} It last wrote: ${stderrTail}` : what);
    void this.end();
  }
}
