import type { HomePaths } from '../../../system/home';
import type { Edit } from './edits/edit';

/** One sentence for the user. */
export interface Notice {
  level: 'info' | 'error';
  text: string;
}

export interface HookContext {
  paths: HomePaths;
  /** The user's login environment, which says where agents and their settings are. */
  env: NodeJS.ProcessEnv;
  /** The folder of the project whose settings are meant. Without it, the user's own are. */
  project?: string;
  /** Where the agent runs, since the settings there can stop the user's hooks too. By default, the project. */
  cwd?: string;
}

/** Where the hooks go, for one agent. */
export interface Site extends HookContext {
  /** The agent's configuration folder in this scope. */
  folder: string;
  userFolder: string;
  /** The hooks also wait for the user's answers. */
  asks?: boolean;
}

/** All that differs between agents. */
export interface Installer {
  /** For one that runs in no pane: it has no manifest to name it, and no status to report. */
  paneless?: { label: string };
  userFolder(env: NodeJS.ProcessEnv): string;
  /** Relative to the project. */
  projectFolder: string;
  /** Where an install that is reached through a shell's alias, and not the PATH, has its program. */
  aliased?(env: NodeJS.ProcessEnv): string;
  /** Whether a project's hooks alone do not reach a pane. */
  needsUserScope?: boolean;
  /** Whether it is installed without being named. By default, when its folder exists. */
  unasked?: 'always' | 'never';
  /** Whether the edits depend on the version. Asking for it can take seconds. */
  needsVersion?: boolean;
  worksOnWindows?: boolean;
  /** Whether a running agent notices new hooks. */
  reloads?: boolean;
  /** The first edit switches the hooks on, so it is made last and undone first. */
  edits(site: Site, version: string | null): [Edit, ...Edit[]];
  /** Why the agent would not run the hooks, as a clause with the remedy. */
  obstacle?(site: Site): string | null;
  /** What the user still has to do, or might like to, as a sentence. */
  advice?(site: Site): string | null;
  /** For an agent whose questions Codemux can answer. */
  answering?: {
    /** It shows no dialog of its own while the hook waits. */
    hidesDialog: boolean;
    /** Whether the entries that are there wait for answers. */
    isOn(site: Site): boolean;
    /** What the user has yet to do in the agent's own settings, in sentences. */
    steps?(site: Site, on: boolean): string | null;
  };
  /** For an agent that runs only the hooks that its user has reviewed. Null when it does not say. */
  trust?(command: string, site: Site): Promise<Verdict | null>;
}

/** What the agent itself says of the hooks: whether they are trusted, or why it has not even loaded them. */
export type Verdict = { trusted: boolean; obstacle?: never } | { trusted?: never; obstacle: string };

/** An installer, with what the agent's manifest and definition say. */
export interface HookedAgent extends Installer {
  name: string;
  label: string;
  command: string;
  skillFolder?: string;
}

/** Whose hooks a result is about. */
export interface Subject {
  agent: string;
  label: string;
  scope: 'user' | 'project';
  /** The file that switches the hooks on. */
  file: string;
}
