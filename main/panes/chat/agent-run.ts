// One run of a chat's agent, as the app sees it. The driver and the agent themselves run in a chat keeper.
import { rm } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { messageOf } from '../../../protocol/errors';
import type { Answer, Asking } from '../../../protocol/questions';
import type { Driver, DriverPrompt } from '../../agents/shared/chat/driver';
import { newId } from '../../system/ids';
import type { ProcessInfo } from '../../system/processes';
import { stallText } from '../../terminals/stall';
import type { ChatKeepers, ChatLink, RunReceiver } from '../chat-keepers/keepers';
import type { AgentEvent, AgentProcess, Announcement, Backlog, Entry, RunPlan } from '../chat-keepers/wire';
import { readBacklog } from './backlog-file';
import { currentProcessIndex } from './process-index';

const STOPS_WITHIN_MS = 10_000;

export const savedRunSchema = z.object({
  id: z.string(),
  keeperPid: z.int(),
  /** The last entry of the run's journal that the saved chat includes. */
  seq: z.int(),
  methods: z.array(z.string()).nullable(),
  process: z
    .object({ pid: z.int(), ref: z.object({ pid: z.int(), started: z.string() }).nullable(), runId: z.string() })
    .nullable(),
});
export type SavedRun = z.infer<typeof savedRunSchema>;

/** The driver's methods that are called as they are. The run has its own for the others. */
export type RemoteDriver = Omit<Driver, 'prompt' | 'steer' | 'answer' | 'close'>;

export interface RunListener {
  /** Runs `apply` so that all that it changes is saved together. */
  together(apply: () => void): void;
  /** Runs `apply` as of an earlier time. */
  late(at: number, apply: () => void): void;
  /** The ids in events are unique among all runs. */
  event(event: AgentEvent): void;
  /** The agent accepts prompts. It leaves out the settings of `untrustedFolder`. */
  started(untrustedFolder: string | null): void;
  steered(id: string, wasTaken: boolean): void;
  /** Something that `saved` gives has changed, other than the position. */
  changed(): void;
  /** Says whether the keeper does not answer. */
  stalled(stall: string | null): void;
  /** The events from while the app was away follow. The agent has been given the prompt of `promptedTurn`. */
  catchingUp(promptedTurn: number): void;
  caughtUp(): void;
  /** The run has failed. No event follows. */
  lost(cause: string): void;
  /** The keeper has ended, and the agent with it. `whileAway`, that was before the app started. No event follows. */
  keeperStopped(whileAway: boolean): void;
  /** The keeper has ended the agent because it was idle. No event follows. */
  released(): void;
}

export class AgentRun implements RunReceiver {
  readonly id: string;
  /** Resolves with null if the agent never became ready for prompts. */
  readonly ready: Promise<RemoteDriver | null>;
  driver: RemoteDriver | null = null;
  /** The latest process, if the driver has started several. */
  process: AgentProcess | null = null;
  link: ChatLink | null = null;
  private methods: string[] | null = null;
  private seq = 0;
  private confirmedSeq = 0;
  private isOver = false;
  private resolveReady = (_driver: RemoteDriver | null) => {};
  /** Set from `takeOver` until the backlog has been applied. */
  private endWaitForBacklog: (() => void) | null = null;

  constructor(
    private readonly keepers: ChatKeepers,
    private readonly backlogFile: string,
    private readonly listener: RunListener,
    id = newId(),
  ) {
    this.id = id;
    this.ready = new Promise((resolve) => {
      this.resolveReady = resolve;
    });
  }

  /** Null until the run has a keeper. */
  get saved(): SavedRun | null {
    const { id, link, seq, methods, process } = this;
    return link && { id, keeperPid: link.pid, seq, methods, process };
  }

  async start(planned: Promise<RunPlan>): Promise<void> {
    this.keepers.add(this.id, this);
    try {
      const [plan, link] = await Promise.all([planned, this.keepers.forNewRun()]);
      if (this.isOver) return;
      this.link = link;
      // Saved first, so that the next app can find the agent whenever this one dies.
      this.listener.changed();
      link.notify('start', { run: this.id, plan, backlogFile: this.backlogFile });
      if (!link.open) this.keeperStopped();
    } catch (error) {
      if (!this.isOver) this.listener.lost(messageOf(error));
    }
  }

  /** Continues a run that an earlier app saved. Resolves once it has caught up, or its keeper is found to be stalled. */
  takeOver({ keeperPid, seq, methods, process }: SavedRun): Promise<void> {
    this.seq = seq;
    this.process = process;
    this.link = this.keepers.find(keeperPid);
    if (methods) this.becomeReady(methods);
    this.keepers.add(this.id, this);
    this.link?.notify('attach', { run: this.id });
    return new Promise((resolve) => {
      this.endWaitForBacklog = resolve;
      // As with a keeper's reply, an answer that the user gave just before the restart is applied first.
      if (!this.link) setImmediate(() => this.keeperStopped());
    });
  }

  prompt(turn: number, prompt: DriverPrompt): void {
    this.link?.notify('prompt', { run: this.id, turn, prompt });
  }

  steer(id: string, prompt: DriverPrompt): void {
    this.link?.notify('steer', { run: this.id, id, prompt });
  }

  answer(requestId: string, answer: Answer): void {
    this.link?.notify('answer', { run: this.id, request: this.agentsId(requestId), answer });
  }

  /** Tells the driver that the chat has ended the turn without it. */
  closeTurn(): void {
    this.link?.notify('closeTurn', { run: this.id, seq: this.seq });
  }

  /** Asks the agent to stop a background command. Resolves with whether the command has ended. */
  async stop(backgroundId: string): Promise<boolean> {
    const stopped = this.driver?.stop(this.agentsId(backgroundId)).catch(() => false);
    return !!(await Promise.race([stopped, sleep(STOPS_WITHIN_MS, false, { ref: false })]));
  }

  /** What trusting the chat's folder would load, as the files are now. */
  async trustAsking(): Promise<Asking | null> {
    if (!(await this.ready)) return null;
    return (await this.link?.call('trustAsking', { run: this.id })) ?? null;
  }

  /** Every process that the agent has started, as far as they can be found. The caller refreshes the process table first. */
  descendants(): ProcessInfo[] {
    if (!this.process) return [];
    const { pid, runId } = this.process;
    return currentProcessIndex()
      .processTree(pid, runId, [])
      .filter((found) => found.pid !== pid);
  }

  /** Lets the keeper forget the entries that have been applied. Call this once what they changed is saved. */
  confirm(): void {
    if (this.seq > this.confirmedSeq) this.link?.notify('saved', { run: this.id, seq: this.seq });
    this.confirmedSeq = this.seq;
  }

  /** Stops following the run, which goes on for the next app. */
  leave(): void {
    this.isOver = true;
    this.resolveReady(null);
    this.endWaitForBacklog?.();
  }

  /** Resolves once none of this run's processes is left. */
  async end(): Promise<void> {
    const { link, id: run } = this;
    this.leave();
    this.driver = null;
    // The journal goes with the run, so the caller's changes are saved first.
    await null;
    // A keeper that does not answer ends the run if it ever recovers.
    await link?.call('end', { run }).catch(() => link.notify('end', { run }));
    this.keepers.remove(run);
    await rm(this.backlogFile, { force: true }).catch(() => {});
  }

  receive(message: Exclude<Announcement, { type: 'hello' }>): void {
    if (this.isOver) return;
    this.listener.together(() => {
      if (message.type === 'entries') for (const entry of message.entries) this.apply(entry);
      else if (!message.backlog || !this.catchUp(message.backlog)) this.keeperStopped();
      else if (!this.isOver) this.listener.caughtUp();
    });
  }

  stallChanged(): void {
    const { link } = this;
    if (this.isOver || !link) return;
    this.listener.stalled(link.isStalled ? stallText(link) : null);
    if (link.isStalled) this.endWaitForBacklog?.();
  }

  keeperStopped(): void {
    if (this.isOver) return;
    const whileAway = this.endWaitForBacklog !== null;
    const backlog = readBacklog(this.backlogFile, this.id);
    this.listener.together(() => {
      if (backlog) this.catchUp(backlog);
      if (!this.isOver) this.listener.keeperStopped(whileAway);
    });
  }

  /** Returns false if entries are missing, as when the chat's file was put back from an older copy. */
  private catchUp({ forgotten, promptedTurn, entries }: Backlog): boolean {
    if (forgotten > this.seq) return false;
    this.listener.catchingUp(promptedTurn);
    for (const entry of entries) {
      if (entry.seq > this.seq && !this.isOver) this.listener.late(entry.at, () => this.apply(entry));
    }
    this.endWaitForBacklog?.();
    this.endWaitForBacklog = null;
    return true;
  }

  private apply({ seq, event }: Entry): void {
    if (this.isOver) return;
    this.seq = seq;
    if (event.type === 'lost') this.listener.lost(event.cause);
    else if (event.type === 'released') this.listener.released();
    else if (event.type === 'steered') this.listener.steered(event.id, event.wasTaken);
    else if (event.type === 'spawned') {
      this.process = event.process;
      this.listener.changed();
    } else if (event.type === 'ready') {
      this.becomeReady(event.methods);
      this.listener.started(event.untrustedFolder);
      this.listener.changed();
    } else this.listener.event(this.withOwnIds(event));
  }

  private becomeReady(methods: string[]): void {
    const { link, id: run } = this;
    const forwarded = methods.map((method) => [
      method,
      async (...args: unknown[]) => link?.call('call', { run, method, args }),
    ]);
    this.methods = methods;
    this.driver = Object.fromEntries(forwarded);
    this.resolveReady(this.driver);
  }

  private withOwnIds(event: AgentEvent): AgentEvent {
    const ownId = (id: string) => `${this.id}:${id}`;
    if (!('id' in event) || event.type === 'session') return event;
    if (event.type !== 'requestOpened') return { ...event, id: ownId(event.id) };
    const { id, call, subagent } = event;
    return {
      ...event,
      id: ownId(id),
      call: call && { ...call, id: ownId(call.id) },
      subagent: subagent && ownId(subagent),
    };
  }

  private agentsId(ownId: string): string {
    return ownId.slice(this.id.length + 1);
  }
}
