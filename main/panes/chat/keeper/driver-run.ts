// One run of a chat's agent: its process and the driver that talks to it, until either of them ends.
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../../../protocol/errors';
import { loadChatDriver } from '../../../agents/chat-drivers';
import { markingBrokenReplies } from '../../../agents/shared/chat/broken-replies';
import type { ChatEvent, Driver } from '../../../agents/shared/chat/driver';
import { Notices } from '../../../system/notices';
import type { AgentProcess, RunPlan } from '../../chat-keepers/wire';
import { FolderTrust } from '../folder-trust';
import { ChatProcess } from './chat-process';

/** A process's last output, its exit and the driver's error arrive in any order, within this time. */
const EXIT_DETAILS_MS = 250;
/** While the agent starts, the driver gets longer to explain an exit, or to try again. */
const STARTING_EXIT_DETAILS_MS = 2000;

interface DriverListener {
  event(event: Exclude<ChatEvent, { type: 'broken' }>): void;
  isInTurn(): boolean;
  spawned(process: AgentProcess): void;
  ready(driver: Driver): void;
  /** The run has failed. This is called at most once, and no event follows it. */
  lost(cause: string): void;
}

const sentence = (text: string) => text.trim().replace(/(?<![.!?…:])$/, '.');

export class DriverRun {
  /** Set while the agent accepts prompts. */
  driver: Driver | null = null;
  /** The latest process, if the driver has started several. */
  process: ChatProcess | null = null;
  private isOver = false;
  private deadline: NodeJS.Timeout | undefined;
  private readonly processes: ChatProcess[] = [];

  constructor(
    private readonly plan: RunPlan,
    private readonly listener: DriverListener,
  ) {
    this.start().catch((error) => this.fail(messageOf(error)));
  }

  /** Resolves once none of this run's processes is left. */
  async end(): Promise<void> {
    this.isOver = true;
    clearTimeout(this.deadline);
    // End the processes first, while their descendants can still be found through their parents.
    const ended = this.processes.map((process) => process.end());
    this.driver?.close();
    this.driver = null;
    await Promise.all(ended);
  }

  private async start(): Promise<void> {
    const { terminalId, agent, protocol, dialect, startsWithinMs, trustFile, ...context } = this.plan;
    const startDriver = await loadChatDriver(protocol, dialect);
    if (this.isOver) return;
    const tooLate = `${context.label} did not start within ${startsWithinMs / 1000} seconds`;
    this.deadline = setTimeout(() => this.fail(tooLate), startsWithinMs);
    const notices = new Notices();
    notices.added.on(({ text }) => this.emit({ type: 'notice', text }));
    const driver = await startDriver({
      ...context,
      trust: new FolderTrust(trustFile, agent, notices),
      spawn: (program, args, env) => this.spawn(new ChatProcess(program, args, context.cwd, env)),
      emit: markingBrokenReplies((event) => this.emit(event)),
      isInTurn: () => this.listener.isInTurn(),
    });
    clearTimeout(this.deadline);
    if (this.isOver) return driver.close();
    this.driver = driver;
    this.listener.ready(driver);
  }

  private spawn(process: ChatProcess) {
    void (this.isOver ? process : this.process)?.end();
    this.process = process;
    this.processes.push(process);
    const isCurrent = () => this.process === process && !this.isOver;
    void process.identified.then((identity) => identity && isCurrent() && this.listener.spawned(identity));
    void process.exited.then(async () => {
      await sleep(this.driver ? EXIT_DETAILS_MS : STARTING_EXIT_DETAILS_MS, null, { ref: false });
      if (isCurrent()) this.lose(null);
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
    this.listener.event(event);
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
    const what = sentence(cause ?? `${this.plan.label} ${exitPhrase}`);
    this.listener.lost(stderrTail && !what.includes(stderrTail) ? `${what} It last wrote: ${stderrTail}` : what);
    void this.end();
  }
}
