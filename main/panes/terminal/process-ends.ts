// What follows when the process of a terminal pane ends: a new shell, a note, or the pane's closing.
import { Emitter } from '../../system/emitter';
import type { TerminalInfo, Terminals } from '../../terminals/types';
import type { Tracker } from '../evidence/tracker';
import type { Monitors } from '../monitors';
import type { EvidenceCollector } from './evidence-collector';
import type { PaneTerminal } from './pane-terminal';
import type { Runner } from './runner';

interface Parts {
  tracker: Pick<Tracker, 'state'>;
  terminal: PaneTerminal;
  terminals: Pick<Terminals, 'caughtUp'>;
  runner: Runner;
  collector: Pick<EvidenceCollector, 'left'>;
  monitors: Pick<Monitors, 'clearFlag'>;
  cwd(): string;
  isClosed(): boolean;
  /** The caller publishes the pane afterwards. */
  setNote(note: string): void;
}

export class ProcessEnds {
  /** The user has left the pane's shell, as with `exit`. */
  readonly leftByUser = new Emitter();
  /** Runs when the pane's command exits cleanly, in place of starting a shell. A restart of the app forgets it. */
  afterCommand: (() => void) | null = null;

  constructor(private readonly parts: Parts) {}

  /** The process that the pane started has exited. */
  exited(terminal: TerminalInfo): void {
    const { tracker, runner, collector, monitors, cwd, setNote } = this.parts;
    const exit = runner.handleExit(terminal);
    if (!exit) return;
    // A task's prompt is still to come if its agent is started again in another way.
    if (exit.what !== 'replaced' || tracker.state.agent !== null) collector.left(exit.clean, `its process ${exit.how}`);
    monitors.clearFlag('its terminal ended');
    if (exit.what === 'command') {
      if (!exit.clean && !tracker.state.result) setNote(`The command ${exit.how}.`);
      const { afterCommand } = this;
      this.afterCommand = null;
      if (exit.clean && afterCommand) afterCommand();
      else void runner.start({ cwd: cwd() });
    } else if (exit.what === 'shell') {
      if (exit.byUser && tracker.state.shown.status === 'idle') this.leftByUser.emit();
      else runner.setEnded(`The shell ${exit.how}.`);
    }
  }

  /** An agent that ends at once may never have been seen in the foreground. One that was has its exit noticed as usual. */
  async firstCommandEnded(status: number): Promise<void> {
    const { tracker, terminal, terminals, collector, isClosed, setNote } = this.parts;
    await terminal.sync().catch(() => {});
    await terminals.caughtUp();
    if (isClosed() || tracker.state.turn || tracker.state.result || terminal.isBusy) return;
    const how = `exited with code ${status}`;
    collector.left(status === 0, `its process ${how}`);
    if (status !== 0 && !tracker.state.result) setNote(`The command ${how}.`);
  }

  /** The keeper (the process that holds the terminals) has stopped. */
  lost(): void {
    const { runner, collector, monitors } = this.parts;
    runner.forgetFirstCommand();
    collector.left(false, 'the terminal keeper stopped', 'The terminal ended');
    monitors.clearFlag('its terminal ended');
    runner.setEnded('The process that held this terminal has stopped, and what ran here with it.');
  }
}
