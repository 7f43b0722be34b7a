// A pane's handle on its terminal. The pane's helpers use it to look at the terminal without knowing the pane.
import type { Screen } from '../../agents/shared/input-box';
import type { Foreground, Recorded, TerminalInfo, Terminals } from '../../terminals/types';
import { isAtPrompt } from '../foreground';
import { InnerView } from './inner-view';
import { readScreen } from './screen';

export class PaneTerminal {
  readonly inner = new InnerView();
  /** The shell is about to start an agent, so it does not wait for a command although it is in the foreground. */
  awaitsAgent = false;

  constructor(
    readonly id: string,
    private readonly terminals: Terminals,
    private readonly hasAgent: () => boolean,
  ) {}

  /** The terminal that Codemux made for the pane. */
  get own(): TerminalInfo | undefined {
    return this.terminals.get(this.id);
  }

  /** Like `own`, but under a multiplexer or a wrapper it has the processes of the inner terminal that the pane shows. */
  get shown(): TerminalInfo | undefined {
    const { own } = this;
    return own && this.inner.apply(own);
  }

  /** The id of the journal that keeps this terminal's events, if its keeper has one. */
  get journal(): string | null {
    return this.terminals.journalOf(this.id);
  }

  get foreground(): Foreground | null {
    return this.shown?.foreground ?? null;
  }

  /** The shell or the command that the pane started, while it runs. */
  get pid(): number | null {
    const { own } = this;
    return own && !own.exit ? own.pid : null;
  }

  /** Something other than a shell's prompt is in the foreground. */
  get isBusy(): boolean {
    const { shown } = this;
    if (!shown || shown.exit) return false;
    if (this.awaitsAgent) return true;
    return shown.foreground ? !isAtPrompt(shown) : !shown.shell || this.hasAgent();
  }

  /** Resolves once all output so far has been parsed and its events have reached the pane. */
  sync(): Promise<TerminalInfo> {
    return this.terminals.sync(this.id);
  }

  /**
   * Resolves once the reports that were written before a hook have reached the pane. A keeper has already seen to that
   * for its own terminals, and a late hook has no report still on its way.
   */
  async awaitReportsBefore(hook: Recorded | undefined): Promise<void> {
    if (!hook || (!hook.isLate && hook.journal !== this.journal)) await this.sync().catch(() => {});
  }

  readScreen(): Promise<Screen> {
    return readScreen(this.terminals, this.id);
  }

  /** Asks for one `changed` event at the next output. */
  announceOutput(): void {
    this.terminals.announceOutput(this.id);
  }
}
