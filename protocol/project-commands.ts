// A repository's commands, from its codemux.json, and the state of those that run in a workspace.
import { spelledOut } from './text';

export const COMMANDS_FILE = 'codemux.json';
export const SCRIPT_NAMES = ['setup', 'run', 'check', 'teardown'] as const;
export type ScriptName = (typeof SCRIPT_NAMES)[number];
export type Scripts = Partial<Record<ScriptName, string>>;

/** Set for a repository's commands, to the name of the one that runs. */
export const SCRIPT_VARIABLE = 'CODEMUX_SCRIPT';

interface ListedCommands {
  commands: Scripts;
  /** Stands for exactly these commands in this repository. Pass it to `project.trust`. */
  digest: string;
  /** Sentences on what may be a mistake, such as an unknown key. */
  notes: string[];
}

/** `file` is the codemux.json that applies, or the place for a new one. */
export type ProjectCommands = { file: string } & (
  | { state: 'none' }
  | { state: 'faulty'; fault: string }
  | ({ state: 'accepted' | 'unaccepted' } & ListedCommands)
  /** There is no codemux.json. These commands are derived from the file `source`, and nothing runs until they are saved. */
  | ({ state: 'suggested'; source: string } & ListedCommands)
);

export const SETUP_STATES = ['unaccepted', 'running', 'silent', 'failed', 'passed', 'skipped'] as const;

export interface Setup {
  /** `unaccepted` waits for the user's consent. `silent` still runs, but has printed nothing for a while. */
  state: (typeof SETUP_STATES)[number];
  /** One sentence for the user. */
  message: string;
  /** When it began to run, or else when it reached this state, in Unix milliseconds. */
  since: number;
  /** Null once its pane has closed. */
  pane_id: string | null;
}

/** The status that a set-up gives its pane while it is under way. */
export const SETUP_STATUSES: Partial<Record<Setup['state'], 'permission' | 'working' | 'unknown'>> = {
  unaccepted: 'permission',
  running: 'working',
  silent: 'unknown',
};

export interface Run {
  pane_id: string;
  running: boolean;
}

/** Whether the agent may have its prompt. A workspace with no set-up has null. */
export const isSetUp = (setup: Setup | null): boolean => !setup || ['passed', 'skipped'].includes(setup.state);

export const isSettingUp = (setup: Setup | null): boolean => setup?.state === 'running' || setup?.state === 'silent';

/** For the command line: what a set-up needs from the user, if anything. */
export function setupAdvice(workspaceId: string, { state, message }: Setup): string | null {
  const skip = `codemux setup skip ${workspaceId}`;
  if (state === 'unaccepted')
    return `The set-up of ${workspaceId} waits until the user accepts the project’s commands, in the window or with codemux trust.`;
  if (state === 'failed') return `${message}; run codemux setup retry ${workspaceId}, or ${skip}`;
  return state === 'silent' ? `${message}; look at its pane, or run ${skip}` : null;
}

export const listScripts = (scripts: Scripts): [ScriptName, string][] =>
  SCRIPT_NAMES.flatMap((name) => (scripts[name] ? [[name, scripts[name]]] : []));

// `spelledOut` keeps these characters, because ordinary text needs them. But a shell treats each as part of a word.
const LOOKS_LIKE_SPACE_OR_NOTHING = /(?![ \t\n])\s|\u200c|\u200d|\ufe0e|\ufe0f|\u2800/g;
/** Enough blank space could push a part of the command out of sight. */
const LONG_BLANK = /\s{40,}|(?:\n[ \t]*){4,}/g;

/** A command as the user is asked to accept it, with nothing hidden. */
export const shownCommand = (command: string): string =>
  spelledOut(command)
    .replace(
      LOOKS_LIKE_SPACE_OR_NOTHING,
      (one) => `‹U+${one.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}›`,
    )
    .replace(LONG_BLANK, (blank) => `‹${blank.length} blanks›${blank.includes('\n') ? '\n' : ''}`);
