// A pane with a terminal: the process in it, and the evidence that its hooks, reports and keys give.
import { CodemuxError } from '../../../protocol/errors';
import { shellQuote } from '../../../protocol/text';
import type { Hook } from '../../agents/shared/adapter';
import { isBlocked } from '../../status/state';
import { Emitter } from '../../system/emitter';
import type { ProcessRef } from '../../system/processes';
import { Queue } from '../../system/queue';
import type { Excerpt, ExcerptStyle, TerminalEvent, TerminalInfo } from '../../terminals/types';
import type { Revivals } from '../../workspaces/revivals';
import type { LaunchRequest } from '../launcher';
import { Monitors } from '../monitors';
import { type Contents, type Delivery, Pane } from '../pane';
import { omissionsOf } from '../resume/resumable';
import { EvidenceCollector } from './evidence-collector';
import { isAtPrompt, programName, runningIn } from './foreground';
import { InnerView } from './inner-view';
import { Jobs } from './jobs';
import { PromptWatch } from './prompt-watch';
import { Resumption } from './resumption';
import { Runner } from './runner';
import { terminalReach } from './terminal-reach';
import { TypedLine } from './typed-line';
import { typeInto } from './typing';

const INPUT_KEPT = 4096;

export class TerminalPane extends Pane {
  /** Sends take turns, or their pastes and Enters would interleave. */
  readonly sends = new Queue();
  /** It has had keys that may change what it shows, or its terminal has changed. */
  readonly used = new Emitter();
  readonly inner = new InnerView();
  readonly collector = new EvidenceCollector(
    this.terminalId,
    this.tracker,
    this.parts,
    () => this.publish(),
    this.inner,
  );
  readonly runner: Runner = new Runner(this);
  readonly monitors: Monitors = new Monitors(this, terminalReach(this));
  readonly resumption: Resumption = new Resumption(this, this.saved?.resumable ?? null);
  readonly jobs: Jobs = new Jobs(this);
  readonly typedLine = new TypedLine();
  private readonly promptWatch: PromptWatch = new PromptWatch(this);
  /** The end of what was typed since the last turn, which tells this pane's prompt from another's. Never saved. */
  recentInput = '';

  constructor(...given: ConstructorParameters<typeof Pane>) {
    super(...given);
    this.collector.process = this.saved?.process ?? null;
    this.collector.settledSerial = this.saved?.settledSerial ?? null;
  }

  /** Under a multiplexer or a wrapper, this has the processes of the terminal that the pane shows. */
  get terminal(): TerminalInfo | undefined {
    const own = this.ownTerminal;
    return own && this.inner.apply(own);
  }

  get ownTerminal(): TerminalInfo | undefined {
    return this.parts.terminals.get(this.terminalId);
  }

  /** Something other than a shell's prompt holds the terminal. */
  get busy(): boolean {
    const { terminal } = this;
    if (!terminal || terminal.exit) return false;
    return terminal.foreground ? !isAtPrompt(terminal) : !terminal.shell || this.state.agent !== null;
  }

  get pid(): number | null {
    const own = this.ownTerminal;
    return own && !own.exit ? own.pid : null;
  }

  get agentProcess(): ProcessRef | null {
    return this.collector.process;
  }

  get isLive(): boolean {
    return this.pid !== null;
  }

  start(request: LaunchRequest): Promise<void> {
    return this.runner.startOrThrow(request);
  }

  async currentFolder(): Promise<string> {
    return (await this.parts.terminals.sync(this.terminalId).catch(() => null))?.cwd ?? this.cwd;
  }

  revive(autoResume: boolean, revivals: Revivals): void {
    this.runner.revive(autoResume, revivals);
  }

  reopen(): Promise<void> {
    this.collector.left(true, 'you closed its pane');
    return this.runner.startShell();
  }

  running(): string[] {
    return this.ownTerminal ? runningIn(this.ownTerminal) : [];
  }

  deliver<Before>(delivery: Delivery, observe: (pane: Pane) => Before): Promise<Before> {
    return typeInto(this, delivery, observe);
  }

  async read(lines: number, style?: ExcerptStyle): Promise<Excerpt> {
    await this.runner.started();
    return this.parts.terminals.read(this.terminalId, lines, style);
  }

  /** Notes what is about to be typed into the terminal. */
  typed(data: string): void {
    const before = this.state;
    this.runner.typed(data);
    if (this.inner.visible || data.includes('\r')) this.used.emit();
    if (!this.inner.receives(data)) return;
    this.promptWatch.typed(data);
    this.typedLine.note(data, this.terminal?.foreground?.pid, isBlocked(before));
    this.tracker.input(Date.now(), data);
    if (this.state.agent !== null) this.recentInput = (this.recentInput + data).slice(-INPUT_KEPT);
    if (this.state !== before) this.publish();
  }

  /** `host` is the process that runs the agent's commands, where that is not the agent's own. */
  hook(agent: string, hook: Hook, host?: number): void {
    const translation = this.collector.hook(agent, hook);
    if (translation) {
      this.resumption.hooked(translation, hook.payload);
      this.jobs.follow(translation.jobs, host ?? this.collector.process?.pid);
      if (translation.output) this.monitors.obeyPrinted(translation.output);
      if (translation.signals.some(({ type }) => type === 'turnStarted')) this.recentInput = '';
    }
    this.publish();
  }

  terminalEvent(event: Exclude<TerminalEvent, { type: 'trouble' }>): void {
    if (event.type === 'lost') this.runner.lost();
    else if (event.type === 'reported') this.collector.reported(event.terminal);
    else if (event.terminal.exit) this.runner.exited(event.terminal);
    else this.collector.changed(this.inner.apply(event.terminal));
    this.used.emit();
    this.publish();
  }

  override publish(): void {
    if (this.closed) return;
    this.cwd = this.terminal?.cwd ?? this.cwd;
    this.resumption.followOccupant();
    this.promptWatch.follow();
    super.publish();
  }

  async letGo({ end }: { end: boolean }): Promise<void> {
    if (end) this.collector.left(true, 'you quit Codemux and its terminals');
    this.publish();
    this.closed = true;
    if (end) await this.runner.started();
  }

  protected contents(): Contents {
    const { terminal, resumption, busy } = this;
    const offer = this.state.agent === null && !busy ? resumption.resumable : null;
    return {
      title: resumption.title,
      process: terminal?.foreground ? programName(terminal.foreground.argv) : null,
      busy,
      ended: this.runner.ended,
      resume: offer && {
        agent: offer.agent,
        command: offer.command.map(shellQuote).join(' '),
        omitted: omissionsOf(offer),
      },
      chat: null,
    };
  }

  protected keepsakes() {
    const { process, settledSerial } = this.collector;
    return { process, settledSerial, resumable: this.resumption.resumable };
  }

  protected poll(): void {
    this.collector.poll();
    this.monitors.poll();
    this.jobs.poll();
  }

  protected release(): Promise<void> {
    this.collector.close();
    return this.runner.started();
  }
}

export function asTerminal(pane: Pane): TerminalPane {
  if (pane instanceof TerminalPane) return pane;
  throw new CodemuxError(
    'refused',
    `${pane.id} is a chat, which has no terminal; use codemux send for a prompt, and codemux answer for a question`,
  );
}
