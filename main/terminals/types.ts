// The interface through which the core uses terminals. It hides the keeper processes and their protocol.
import type { Scheme, TerminalSnapshot } from '../../protocol/terminal';
import type { Emitter } from '../system/emitter';
import type { ProcessRef } from '../system/processes';
import type { TracedProcess } from '../system/processes/lineage';
import type { HookPost } from '../system/rpc/hook-listener';
import type { StatusRecord } from './program-status';

export interface Size {
  cols: number;
  rows: number;
}

export interface Launch {
  file: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  /** An interactive shell, as opposed to a command that the pane was asked to run. */
  shell: boolean;
}

/** The leader of the terminal's foreground process group. */
export interface Foreground extends ProcessRef {
  argv: string[];
}

interface Reports {
  /** Counts the terminal's reports, so that a restarted app can tell a new report from one that it has handled. */
  serial: number;
  records: StatusRecord[];
  /** The foreground process at the latest report. Its records are dropped once it has ended and another process reports. */
  owner: ProcessRef | null;
}

export interface TerminalInfo {
  id: string;
  /** The process that was last started here. */
  pid: number;
  shell: boolean;
  /** Set once that process has ended. The screen stays until the terminal is closed. */
  exit: { code: number; signal: number | null } | null;
  /** Null after an exit, and where the platform cannot tell. */
  foreground: Foreground | null;
  /** The foreground process's folder. */
  cwd: string | null;
  title: string;
  /** Whether the program shows a progress bar (OSC 9;4). Absent until it first sends that sequence. */
  progress?: boolean;
  reports: Reports;
  /** Changes when `takeNotifications` has something new to give. Absent until then. */
  notifiedAt?: number;
}

/** A bell, or a program's request for a desktop notification. */
export interface TerminalNotification {
  /** One printable line, or null for the bell. */
  text: string | null;
  /** The program's own name for the notification. A later one with this id replaces it. */
  id?: string;
  /** Unix milliseconds. */
  at: number;
  /** The foreground process at that time. */
  foreground: Foreground | null;
}

/** An event's place in a keeper's journal. The keeper of release 0.1.0 has no journal. */
export interface Recorded {
  journal: string;
  seq: number;
  /** When the event happened, in Unix milliseconds. */
  at: number;
  /** The event has waited for the app, so the processes and files may no longer be as they were then. */
  isLate: boolean;
}

export type TerminalEvent =
  /** The title, progress, foreground, folder or exit changed. */
  | { type: 'changed'; terminal: TerminalInfo; recorded?: Recorded }
  /** A valid program-status report, sent at once and in order. */
  | { type: 'reported'; terminal: TerminalInfo; recorded?: Recorded }
  /** A hook, with its process and that process's ancestors as they were while it ran. */
  | { type: 'hook'; post: HookPost; lineage: TracedProcess[]; recorded: Recorded }
  /** The journal was full, and has dropped this terminal's events up to here. Null stands for hooks from no terminal. */
  | { type: 'missed'; id: string | null; recorded: Recorded }
  /** The terminal's keeper died, which ended its processes. `start` restores its saved scrollback. */
  | { type: 'lost'; id: string }
  /** An error to show to the user, such as that scrollback could not be saved. */
  | { type: 'trouble'; message: string };

/** A background server that several terminals share: `program`, run with one of `args` and without a terminal. */
export interface Daemon {
  program: string;
  args: string[];
}

export interface Viewer {
  snapshot(screen: TerminalSnapshot): void;
  output(data: string): void;
}

export interface Attachment {
  ack(chars: number): void;
  /** The latest size wins, and every other viewer gets a new snapshot. */
  resize(size: Size): void;
  detach(): void;
}

export interface ExcerptStyle {
  /** Without the scrollback. */
  screenOnly?: boolean;
  /** A wrapped line stays in its rows. */
  asRows?: boolean;
  /** With the sequences for colours and styles. */
  styled?: boolean;
  /** With `CURSOR` where the cursor is. */
  cursor?: boolean;
  /** Without what was printed before the foreground program started. */
  sinceForeground?: boolean;
}

/** Marks the cursor's position in an excerpt. No terminal cell can hold this character. */
export const CURSOR = '\0';

export interface Excerpt {
  text: string;
  truncated: boolean;
  /** With `sinceForeground`, the program whose output this is. The keeper of release 0.1.0 never sets it. */
  foreground?: Foreground | null;
}

export interface Terminals {
  /** A keeper has stopped answering, or one that did not answer has returned or died. */
  readonly stallsChanged: Emitter;
  /** Some terminal has had output. Each keeper says so at most once a second, and that of release 0.1.0 never. */
  readonly printed: Emitter;
  /**
   * A sentence for the user, if the keeper that holds this terminal does not answer. A keeper that has not answered
   * since the app started may hold any terminal that is not known.
   */
  stallOf(id: string): string | null;
  /** Asks every keeper now, and gives a sentence for each that does not answer. */
  findStalls(): Promise<string[]>;
  /** Starts the events, first those that the keepers have kept since an app last took any. */
  startEvents(): void;
  /** Stops the events, because the app is quitting. Those that are not yet applied stay with the keepers. */
  stopEvents(): void;
  /** Resolves once every event so far has been applied, apart from those of a keeper that does not answer. */
  caughtUp(): Promise<void>;
  /** Events have arrived that are not yet applied. */
  readonly isBehind: boolean;
  /** The id of the journal that keeps this terminal's events. Null if its keeper has no journal. */
  journalOf(id: string): string | null;
  /** The latest known state of each terminal, including those that an earlier run of the app started. */
  list(): TerminalInfo[];
  get(id: string): TerminalInfo | undefined;
  /**
   * Starts a process. Where the terminal's earlier process has ended, or its scrollback was saved, that text stays
   * above, and modes, title and reports are reset. Rejects, in a plain sentence, when it cannot be started.
   */
  start(id: string, launch: Launch, sizeIfUnwatched?: Size): Promise<TerminalInfo>;
  /** Starts a keeper in advance, for a `start` that is sure to follow. */
  expectStart(): void;
  /** Ends the whole process tree except the `spared` daemons, and forgets the terminal. Its scrollback stays saved. */
  close(id: string, spared?: Daemon[]): Promise<void>;
  /** Waits until all output so far has been parsed and its events sent, and checks the foreground process again. */
  sync(id: string): Promise<TerminalInfo>;
  /** Requests one `changed` event at the next output. A keeper of another build may send none. */
  announceOutput(id: string): void;
  /** Gives the latest notifications that no app has taken yet, oldest first. */
  takeNotifications(id: string): Promise<TerminalNotification[]>;
  write(id: string, data: string, binary?: boolean): void;
  /** Sends a bracketed paste if the program has enabled those. The text cannot end the paste early. */
  paste(id: string, text: string): Promise<void>;
  /** Keys named as tmux names them, encoded for the terminal's modes. Presses none if a name is unknown. */
  press(id: string, keys: string[]): Promise<void>;
  /** The last lines as text, with wrapped rows joined and trailing blanks left out. */
  read(id: string, lines: number, style?: ExcerptStyle): Promise<Excerpt>;
  /** A viewer may attach before the terminal starts, and stays attached across its exits and losses. */
  attach(id: string, size: Size, viewer: Viewer): Attachment;
  setScrollback(lines: number): void;
  /** The regular expressions that give a title its meaning. See `titlePatterns` in wire.ts. */
  setTitlePatterns(patterns: string[]): void;
  /** The colours that the window draws with, and so the answers to colour queries. */
  setScheme(scheme: Scheme): void;
  /** Disconnects from the keepers. With `end`, their processes end too, and scrollback is saved for the next `start`. */
  disconnect(options: { end: boolean }): Promise<void>;
}
