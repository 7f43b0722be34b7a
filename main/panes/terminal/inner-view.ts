// A pane that runs a multiplexer, or a wrapper such as `script`, shows inner terminals. The pane then has the status of
// one of those, and the rest of the code treats that one as the pane's terminal.

import type { InnerTerminal } from '../../terminals/multiplexers';
import type { Foreground, TerminalInfo } from '../../terminals/types';

/** After the prefix, these keys open a prompt of tmux or screen, which takes all keys up to Enter or Escape. */
const OPENS_PROMPT = /^[:,$.'fA]/;
const CLOSES_PROMPT = /\r|^\x1b$|\x03|\x07/;

export interface ShownTerminal extends InnerTerminal {
  tty: string;
  foreground: Foreground | null;
  cwd: string | null;
  /** The clients and wrappers between the pane and this terminal. */
  relays: number[];
  /** The terminal belongs to a multiplexer's server or a daemon, and so outlasts the pane. */
  isOnServer: boolean;
  /** The name of a wrapper between the pane and this terminal that is not known to pass every key on. */
  unknownWrapper?: string;
}

export class InnerView {
  /** The inner terminal whose status the pane shows. Null while the pane shows that of its own terminal. */
  current: ShownTerminal | null = null;
  /**
   * Every inner terminal on screen, such as the splits of a tmux window. Null unless the pane runs a client or wrapper.
   */
  visible: ShownTerminal[] | null = null;
  /**
   * When the pane last received keystrokes. Of two panes that show one terminal, the one that was used last gets its
   * status.
   */
  usedAt = 0;
  /** The foreground process of the pane's own terminal when `visible` was read. */
  private client: number | undefined;
  /** The multiplexer has had a command since `visible` was read, and may show something else by now. */
  private mayBeStale = false;
  private scan = async (): Promise<void> => {};
  private keysGoTo: 'terminal' | 'command' | 'prompt' = 'terminal';

  /** Sets the function that brings `visible`, `current` and the pane's agent up to date. */
  setScanner(scan: () => Promise<void>): void {
    this.scan = scan;
  }

  /** Resolves once everything is up to date. Call it before typing, which counts as a use of the pane. */
  refresh(): Promise<void> {
    this.usedAt = performance.now();
    return this.scan();
  }

  beginScan(): void {
    this.mayBeStale = false;
  }

  /** `client` is the foreground process that was scanned. */
  finishScan(client: number | undefined, visible: ShownTerminal[] | null): void {
    this.client = client;
    this.visible = visible;
  }

  /** What the last scan found, if it was of this client. */
  lastVisibleThrough(client: number): ShownTerminal[] | null {
    return client === this.client ? this.visible : null;
  }

  /** The pane's terminal, but with the processes, folder and title of the current inner terminal. */
  apply(terminal: TerminalInfo): TerminalInfo {
    const { current } = this;
    if (!current || terminal.exit || terminal.foreground?.pid !== this.client) return terminal;
    const { pid, foreground, cwd, title = terminal.title } = current;
    return { ...terminal, pid, shell: false, foreground, cwd, title };
  }

  /** Whether these keys reach the current inner terminal, and not the multiplexer itself or another of its splits. */
  receives(data: string): boolean {
    this.usedAt = performance.now();
    const { current, keysGoTo } = this;
    const prefix = keysGoTo === 'terminal' && current?.prefixes?.find((one) => data.startsWith(one));
    if (!current || (keysGoTo === 'terminal' && !prefix)) {
      this.keysGoTo = 'terminal';
      return !current || (current.focused && !current.obstacle && !this.mayBeStale);
    }
    const keys = prefix ? data.slice(prefix.length) : data;
    const isAtPrompt = (keysGoTo === 'prompt' || OPENS_PROMPT.test(keys)) && !CLOSES_PROMPT.test(keys);
    this.keysGoTo = keys === '' ? 'command' : isAtPrompt ? 'prompt' : 'terminal';
    this.mayBeStale = true;
    return false;
  }

  /** Why typed text might not reach the current inner terminal, as a clause. Null if it is certain to reach it. */
  get obstacle(): string | null {
    const { current } = this;
    if (!current) return null;
    if (current.obstacle) return current.obstacle;
    if (!current.focused) return 'another split of the tmux window has the focus; select that of the agent first';
    return current.unknownWrapper ? `it runs inside ${current.unknownWrapper}, which may take keys for itself` : null;
  }
}
