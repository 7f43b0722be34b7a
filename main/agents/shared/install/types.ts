import type { HomePaths } from '../../../system/home';
import type { Edit } from './edits/edit';
import type { McpLaunch } from './edits/mcp-entry';

/** One sentence for the user. */
export interface InstallNotice {
  level: 'info' | 'error';
  text: string;
}

export interface HookContext {
  paths: HomePaths;
  /** The user's login environment, which says where agents and their settings are. */
  env: NodeJS.ProcessEnv;
  /** The project whose settings are meant. Without it, the user's own settings are meant. */
  project?: string;
  /**
   * The folder in which the agent runs, since the settings there can disable the user's hooks too. Defaults to the
   * project.
   */
  cwd?: string;
}

/** Where one agent's hooks are installed, in the user's scope or a project's. */
export interface HookLocation extends HookContext {
  /** The agent's configuration folder in this scope. */
  folder: string;
  userFolder: string;
  /** The hooks also wait for the user's answers. */
  asks?: boolean;
}

/** How Codemux's hooks are installed for one agent. Backups, atomic writes and uninstalling are shared. */
export interface Installer {
  /** For an agent that runs in no pane: it has no manifest to give its label, and no status to report. */
  paneless?: { label: string };
  userFolder(env: NodeJS.ProcessEnv): string;
  /** Relative to the project. */
  projectFolder: string;
  /** The program's path, for an installation that the user starts through a shell alias and not through the PATH. */
  aliasedProgram?(env: NodeJS.ProcessEnv): string;
  /** Set if a project's hooks cannot report to a pane, so that the user-level hooks are needed too. */
  needsUserScope?: boolean;
  /** Whether the hooks are installed without the user naming the agent. By default they are if its folder exists. */
  installByDefault?: 'always' | 'never';
  /** Whether the edits depend on the agent's version. Asking for the version can take seconds. */
  needsVersion?: boolean;
  /** For an agent that leaves files behind when it gives its version: the variable that moves them elsewhere. */
  scratchVariable?: string;
  worksOnWindows?: boolean;
  /** Whether a running agent notices new hooks. */
  reloads?: boolean;
  /**
   * The file edits that install the hooks. The first edit in the list switches the hooks on, so an install applies it
   * last and an uninstall undoes it first.
   */
  edits(location: HookLocation, version: string | null): [Edit, ...Edit[]];
  /** The edit that registers `codemux mcp` in the user's own settings. */
  mcpEntry?(location: HookLocation, launch: McpLaunch): Edit;
  /** Why the agent would not run the hooks, as a clause with the remedy. */
  obstacle?(location: HookLocation): string | null;
  /** What the user still has to do, or might like to, as a sentence. */
  advice?(location: HookLocation): string | null;
  /** For an agent whose questions Codemux can answer. */
  answering?: {
    /** The agent shows no dialog of its own while the hook waits. */
    hidesDialog: boolean;
    /** Whether the installed entries wait for answers. */
    isOn(location: HookLocation): boolean;
    /** What the user has yet to do in the agent's own settings, in sentences. */
    steps?(location: HookLocation, on: boolean): string | null;
  };
  /**
   * Asks an agent that runs only reviewed hooks whether the user has trusted Codemux's. Null when the agent does not
   * say.
   */
  trust?(command: string, location: HookLocation): Promise<TrustResult | null>;
}

/** What the agent itself reports about the hooks: whether they are trusted, or why it has not loaded them. */
export type TrustResult = { trusted: boolean; obstacle?: never } | { trusted?: never; obstacle: string };

/** An installer, with what the agent's manifest and definition say. */
export interface HookedAgent extends Installer {
  name: string;
  label: string;
  command: string;
  skillFolder?: string;
  testedVersion?: string;
}

/** The agent, scope and file that a result is about. */
export interface HookTarget {
  agent: string;
  label: string;
  scope: 'user' | 'project';
  /** The file that switches the hooks on. */
  file: string;
}
