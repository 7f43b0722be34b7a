import type { HomePaths } from '../system/home';
import type { Registration } from './hook-table';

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
}

/** All that differs between agents which keep a table of hooks in a JSON file. */
export interface HookedAgent {
  name: string;
  label: string;
  aliases: string[];
  settingsFile(context: HookContext): string;
  /** Null when the agent is not there or does not say. */
  version(env: NodeJS.ProcessEnv): Promise<string | null>;
  /** What this version should have, given the events that are registered now. */
  registration(version: string | null, registered: string[]): Registration;
  /** Why the agent would not run the hooks in this text, as a clause with the remedy. */
  obstacle(text: string): string | null;
}
