import type { Adapter } from './adapter';
import type { ChatModule } from './chat/driver';
import type { Footer } from './footer';
import type { HistorySource } from './history';
import type { BoxReader } from './input-box';
import type { Installer } from './install/types';
import type { LimitSource } from './limits';
import type { Mentions } from './mentions';
import type { RequestReader } from './request-reader';
import type { UsageSource } from './usage';

/** Everything that Codemux knows about one agent. The `index.ts` of each agent's folder exports one. */
export interface AgentDefinition {
  /** Its position in lists of agents. Agents without a position come last, ordered by name. */
  position?: number;
  /** The content of its `manifest.json`. Null for an agent that runs in no pane, and so has no status. */
  manifest: object | null;
  adapter?: Adapter;
  /** Keep it in `./installer`: the build leaves that file out of the bundle for the status bus. */
  installer?: Installer;
  /**
   * Creates the reader of the agent's permission requests. Keep the reader in `./answering`, which the build also
   * leaves out of the bundle for the status bus.
   */
  answering?(): RequestReader;
  /** Write `() => import('./chat')`. The build puts all `chat` folders in one bundle, which the first chat loads. */
  loadChat?(): Promise<ChatModule>;
  /** With a reader for its input box, the agent can also be prompted in the middle of a turn. */
  readInputBox?: BoxReader;
  /** Pasting only the path of a picture into its input box attaches that picture. */
  attachesPastedPictures?: boolean;
  footer?: Footer;
  /** The at signs that Codemux escapes in text that it quotes, such as a review comment. */
  mentions?: Mentions;
  /** How to learn when a usage limit resets, in a terminal. */
  limits?: LimitSource;
  /** Where its context fill, tokens and cost come from, in a terminal. */
  usage?: UsageSource;
  /** Reads the transcripts that it keeps, for searching them and for `codemux read --reply`. */
  history?: HistorySource;
  /** Where it keeps skills, relative to its configuration folder. */
  skillFolder?: string;
  /** The key of an MCP call's `_meta` that has the session's id. It identifies the pane when one daemon serves many. */
  mcpSessionKey?: string;
  variables?: AgentVariables;
}

/** The environment variables that an agent sets or reads. */
export interface AgentVariables {
  /**
   * Every pane gets these, unless the user has set them. They keep the agent's sessions out of a shared daemon, which
   * would run their commands with another workspace's variables.
   */
  defaults?: Record<string, string>;
  /** Defaults that would break the agent's other commands, so only a session that Codemux starts in a terminal gets them. */
  launchDefaults?: Record<string, string>;
  /** A script that gives those to a session that the user types. The agent's launcher runs the file named by `variable`. */
  wrapper?: { variable: string; script: string };
  /**
   * Set for every command that the agent runs, and by nobody else. A command that has one of these may not approve
   * requests for the user, and a new pane never inherits them.
   */
  markers?: string[];
  /** Other variables that a new pane must not inherit when Codemux was started by the agent. `*` is a wildcard. */
  notInherited?: string[];
  /** The notifier sends these with each hook, for the adapter to read. */
  sentWithHooks?: string[];
  /** Holds the id of the session that runs a command. It identifies the pane when one daemon serves many panes. */
  session?: string;
}
