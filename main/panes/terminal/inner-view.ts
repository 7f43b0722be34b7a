// The terminal that a pane speaks for, where that is not its own. Everything else then treats it as the pane's terminal.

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
  /** It belongs to a server, and so outlasts the pane. */
  isOnServer: boolean;
  /** The name of a wrapper on the way that is not known to pass keys on. */
  unknownWrapper?: string;
}

export class InnerView {
  /** Null while the pane speaks for its own terminal. */
  current: ShownTerminal | null = null;
  /** All that the pane has on screen, such as the split panes of a tmux window. Null unless it runs a client or wrapper. */
  visible: ShownTerminal[] | null = null;
  /** The foreground process of the pane's own terminal when `visible` was read. */
  client: number | undefined;
  /** Of two panes that show one terminal, the one that was used last speaks for it. */
  usedAt = 0;
  /** The multiplexer has had a command since `visible` was read, and may show something else by now. */
  mayBeStale = false;
  /** Resolves once `current` and the pane's agent are up to date. `ShownAgents` supplies it. */
  refresh = async (): Promise<void> => {};
  private keysGoTo: 'terminal' | 'command' | 'prompt' = 'terminal';

  /** The pane's terminal, with the processes, folder and title of the one inside it. */
  apply(terminal: TerminalInfo): TerminalInfo {
    const { current } = this;
    if (!current || terminal.exit || terminal.foreground?.pid !== this.client) return terminal;
    const { pid, foreground, cwd, title = terminal.title } = current;
    return { ...terminal, pid, shell: false, foreground, cwd, title };
  }

  /** Whether what the user types now gets to that terminal, as opposed to the multiplexer or another of its panes. */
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

  /** Null when a text that is typed now is certain to reach that terminal. Otherwise the reason, as a clause. */
  get obstacle(): string | null {
    const { current } = this;
    if (!current) return null;
    if (current.obstacle) return current.obstacle;
    if (!current.focused) return 'another split of the tmux window has the focus; select that of the agent first';
    return current.unknownWrapper ? `it runs inside ${current.unknownWrapper}, which may take keys for itself` : null;
  }
}
