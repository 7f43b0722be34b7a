// A multiplexer runs programs in terminals that belong to its server, and shows them through any number of clients.
import { execFile } from 'node:child_process';
import { argvOf, cwdOf, environmentOf, loadArgsAndEnv, loadOpenFiles, type ProcessInfo } from '../../system/processes';
import { findExecutable } from '../executables';

const ANSWERS_WITHIN_MS = 3000;

/** Types into one inner terminal directly, whichever terminal the client has focused. */
export interface Keyboard {
  /** As a bracketed paste, where the program takes those. The text must hold no control characters. */
  paste(text: string): Promise<void>;
  pressEnter(): Promise<void>;
}

/** A terminal that a client shows. */
export interface InnerTerminal {
  /** The terminal's first process. */
  pid: number;
  /** Whether keys typed into the multiplexer's client go to this terminal. */
  focused: boolean;
  /** Absent where titles and reports pass through to the client's terminal. */
  title?: string;
  keyboard?: Keyboard;
  /** Why nothing should be typed into this terminal, as a clause for a message to the user. */
  obstacle?: string;
  /** The characters that make the next key a command of the multiplexer. */
  prefixes?: string[];
}

export interface Multiplexer {
  /** These two look only at the command line. The caller also checks the terminal: a client has one, and a server has none. */
  isServer(argv: string[]): boolean;
  isClient(argv: string[]): boolean;
  /**
   * The inner terminals that this client shows. Rejects if the server does not answer. For tmux, it also sets the server up
   * to pass on a workspace's variables, because the same query shows whether that is needed.
   */
  shownBy(client: ProcessInfo, table: () => ProcessInfo[]): Promise<InnerTerminal[]>;
}

export type RunCommand = (args: string[], input?: string) => Promise<string>;

/** Options for running the client's own program in its folder and environment, which reach the right server and version. */
export async function launchOf({ pid }: ProcessInfo) {
  await Promise.all([loadArgsAndEnv([pid]), loadOpenFiles([pid])]);
  const env = environmentOf(pid);
  const [program = ''] = argvOf(pid);
  const file = findExecutable(program, env);
  if (!file) throw new Error(`cannot find ${program}`);
  return { file, env, cwd: cwdOf(pid) ?? '/', timeout: ANSWERS_WITHIN_MS, killSignal: 'SIGKILL' as const };
}

export async function commandOf(client: ProcessInfo, firstArgs: string[]): Promise<RunCommand> {
  const { file, ...options } = await launchOf(client);
  return (args, input) =>
    new Promise((resolve, reject) => {
      execFile(file, [...firstArgs, ...args], options, (error, output) => (error ? reject(error) : resolve(output)))
        .stdin?.on('error', () => {})
        .end(input);
    });
}
