// The state of each agent's hooks: what the Integrations page, a pane's bar and `codemux doctor` show.
import * as z from 'zod';
import { action, id, returning } from './method-parts';
import { askingAgain } from './questions';

export interface Fault {
  /** `cause` and `remedy` are sentences for the user. Backticks enclose anything that the user should type. */
  cause: string;
  remedy: string;
}

export interface HookFault extends Fault {
  /**
   * How installing fixes it: a plain `install`, one with `force`, or one `after` the user has followed the remedy. Null
   * if installing cannot fix it.
   */
  mend: 'install' | 'force' | 'after' | null;
}

interface LastEvent {
  event: string;
  /** Unix milliseconds. */
  at: number;
}

/** Whether an agent's questions are answered through Codemux. Only for agents that support this. */
export interface AnsweringMode {
  on: boolean;
  /**
   * Whether the first-run screen offers to turn answering on. It does if the agent's own dialog would stay usable, and
   * the user has not yet chosen.
   */
  offered: boolean;
  /** While Codemux waits for an answer, the agent shows no dialog of its own. */
  hides_dialog: boolean;
  /** What the user has yet to do in the agent's own settings, in sentences like a fault's. */
  steps: string | null;
}

/** What can be learnt of an agent with the app closed. */
export interface AgentFacts {
  agent: string;
  label: string;
  installed: boolean;
  executable: string | null;
  version: string | null;
  /** The newest version that Codemux's tests have run, if they have run any. */
  tested_version: string | null;
  /** `version` is newer than `tested_version`. */
  newer_than_tested: boolean;
  /** Codemux's entries are in `file`. That does not show that the agent runs them. */
  registered: boolean;
  /** This version of the agent was heard with these hooks, or has itself confirmed that it runs them. */
  hooked: boolean;
  /** When this version was last heard to start with these hooks, in Unix milliseconds. */
  heard_at: number | null;
  /** This version has run a turn without sending a hook, and has not been heard since. */
  silent: boolean;
  /** The user uninstalled the hooks, so start-up does not install them again. */
  uninstalled: boolean;
  /**
   * Whether the agent trusts Codemux's hooks. Null if the agent does not require hooks to be trusted, or did not say.
   */
  trusted: boolean | null;
  /** The hooks also report from terminals outside Codemux. Null for an agent that reports no status. */
  everywhere: boolean | null;
  /** Null for an agent that cannot be answered. */
  answering: AnsweringMode | null;
  file: string;
  fault: HookFault | null;
  /** What the user might like to do, although nothing is wrong. */
  advice: string | null;
}

export interface Integration extends AgentFacts {
  /** The agent has yet to be asked for its version and its trust. */
  pending: boolean;
  /** The agent's latest hook since the app started. */
  last_event: LastEvent | null;
  /** The panes where this agent needs a restart, because it was started before its hooks changed. */
  restart: string[];
}

/** Why no hooks arrive from the agent in a pane. */
export interface PaneWarning extends HookFault {
  agent: string;
}

export interface IntegrationsView {
  /** Empty until the first `integration.check`. */
  agents: Integration[];
  /** By pane id. */
  warnings: Record<string, PaneWarning>;
}

/** The agent's name in the hook with which `codemux doctor` tests the notifier. */
export const PROBE_AGENT = 'doctor';

export const integrationMethods = {
  /** Sends this client an `integrations` event now, and at every change. */
  'integration.watch': action({}),
  /**
   * Reads the agents' configuration files again. Facts that require running an agent arrive later, in `integrations`
   * events.
   */
  'integration.check': action({}),
  /**
   * Installs Codemux's hooks in an agent's settings. With `pane_id`, uses the settings that the agent in that pane was
   * started with.
   */
  'integration.install': action({
    agent: id,
    pane_id: id.optional(),
    everywhere: z.boolean().optional(),
    force: z.boolean().optional(),
    /** Turns answering on or off. When left out, that stays as it is. */
    ask: z.boolean().optional(),
  }),
  'integration.uninstall': action({ agent: id }),
  /** Closes a pane's warning, until its next agent starts. */
  'integration.dismiss': action({ pane_id: id }),
  /** For a hook that waits `timeout_ms` for the user. A null `decision` leaves the request to the agent's own dialog. */
  'hook.ask': returning<{ decision: object | null }>()({
    agent: id,
    terminal_id: id.optional(),
    payload: z.record(z.string(), z.unknown()),
    env: z.record(z.string(), z.string()),
    timeout_ms: z.number().min(0),
    ...askingAgain,
  }),
  /**
   * For `codemux doctor` and the first run: each agent's hooks in the panes' environment, without running any agent,
   * and when the doctor's test hook last arrived.
   */
  'integration.report': returning<IntegrationsView & { probed_at: number | null }>()({}),
};
