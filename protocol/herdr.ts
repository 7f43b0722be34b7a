// The agent methods and events of herdr, another agent multiplexer, so that clients of its socket work unchanged with
// Codemux. Absent fields are left out, never null.
import * as z from 'zod';
import { id, returning, text } from './method-parts';
import type { Explanation, PaneStatus, Status } from './status';

/** The version of herdr's protocol that these follow. */
export const HERDR_PROTOCOL = 20;

const AGENT_STATUSES = ['idle', 'working', 'blocked', 'done', 'unknown'] as const;
export type AgentStatus = (typeof AGENT_STATUSES)[number];

/** A pane's status, as herdr's clients get it. */
export interface PaneStatusRecord {
  pane_id: string;
  workspace_id: string;
  /** `done` is idle and not yet seen. A pane without an agent is `unknown`. */
  agent_status: AgentStatus;
  /** The kind, such as `claude`. */
  agent?: string;
  display_agent?: string;
  title?: string;
  /** `Failed` or `Monitoring`, for which herdr has no status. */
  state_labels?: Partial<Record<AgentStatus, string>>;
  /** Grows when a turn begins, blocks, goes silent or ends. */
  state_change_seq: number;
  /** Codemux's own: one of its seven statuses. */
  status: Status;
  /** Codemux's own: when `status` began, in Unix milliseconds. */
  since: number;
  /** Codemux's own: it is blocked, and no rule is about to answer for the user. */
  asking?: true;
  /** Codemux's own: the user has not seen the last turn's result, which may lie beneath `monitoring`. */
  unseen: boolean;
  /** Codemux's own: how the last turn ended, seen or not. Absent during a turn. */
  last_turn?: { outcome: 'finished' | 'failed' | 'aborted' | 'withdrawn'; ended_at: number; text?: string };
  /** Codemux's own: the question, the failure, what is monitored, or the last words. */
  detail?: string;
  /** Codemux's own: changes when another agent process takes the pane. */
  occupant?: string;
}

export interface AgentRecord extends PaneStatusRecord {
  terminal_id: string;
  tab_id: string;
  /** The active pane of the active tab of the active workspace. */
  focused: boolean;
  /** The same as `state_change_seq`. */
  revision: number;
  /** `name` and `label` both hold the pane's name. */
  name?: string;
  label?: string;
  cwd: string;
  agent_session?: { source: string; agent: string; kind: 'id'; value: string };
}

interface Group {
  workspace_id: string;
  /** The position of the tab or workspace in its list, counted from 1. */
  number: number;
  label: string;
  focused: boolean;
  pane_count: number;
  agent_status: AgentStatus;
}

export interface TabRecord extends Group {
  tab_id: string;
}

export interface WorkspaceRecord extends Group {
  tab_count: number;
  active_tab_id: string;
}

const READ_SOURCES = ['visible', 'recent', 'recent_unwrapped', 'detection'] as const;

export interface Reading {
  pane_id: string;
  workspace_id: string;
  tab_id: string;
  source: (typeof READ_SOURCES)[number];
  format: 'text' | 'ansi';
  text: string;
  /** Always 0: output is not counted. */
  revision: number;
  truncated: boolean;
}

type PaneIds = Pick<PaneStatusRecord, 'pane_id' | 'workspace_id'>;
type TabIds = Pick<TabRecord, 'tab_id' | 'workspace_id'>;
type WorkspaceIds = Pick<WorkspaceRecord, 'workspace_id'>;

export interface Lifecycle {
  'pane.created': { pane: AgentRecord };
  /** Its name, title or folder has changed. */
  'pane.updated': { pane: AgentRecord };
  'pane.focused': PaneIds;
  /** An agent has started in the pane or, if `released` is set, has left it. */
  'pane.agent_detected': PaneIds & { agent: string; released?: true };
  /** The pane's own process has ended: its shell, or the command that it was started with. */
  'pane.exited': PaneIds;
  'pane.closed': PaneIds;
  'tab.created': { tab: TabRecord };
  'tab.renamed': TabIds & { label: string };
  'tab.focused': TabIds;
  'tab.closed': TabIds;
  'workspace.created': { workspace: WorkspaceRecord };
  'workspace.renamed': WorkspaceIds & { label: string };
  'workspace.focused': WorkspaceIds;
  'workspace.closed': WorkspaceIds;
}

export const STATUS_CHANGED = 'pane.agent_status_changed';

export type HerdrEvent =
  | { event: typeof STATUS_CHANGED; data: PaneStatusRecord }
  | { event: string; data: Lifecycle[keyof Lifecycle] & { type: string } };

const LIFECYCLE = [
  ...(['pane.created', 'pane.updated', 'pane.focused', 'pane.agent_detected', 'pane.exited', 'pane.closed'] as const),
  ...(['tab.created', 'tab.renamed', 'tab.focused', 'tab.closed'] as const),
  ...(['workspace.created', 'workspace.renamed', 'workspace.focused', 'workspace.closed'] as const),
] satisfies (keyof Lifecycle)[];
/** herdr events that Codemux never sends. They are accepted, because refusing one would fail the whole subscription. */
const NEVER_SENT = [
  ...['pane.moved', 'tab.moved', 'layout.updated', 'worktree.created', 'worktree.opened', 'worktree.removed'],
  ...['workspace.updated', 'workspace.metadata_updated', 'workspace.moved', 'workspace.reordered'],
];
const MAX_SUBSCRIPTIONS = 2000;

const agentStatus = z.enum(AGENT_STATUSES);
const statusSubscription = z.object({
  type: z.literal(STATUS_CHANGED),
  pane_id: id.nullish(),
  agent_status: agentStatus.nullish(),
});
export type StatusSubscription = z.infer<typeof statusSubscription>;
const subscription = z.discriminatedUnion('type', [
  statusSubscription,
  z.object({ type: z.enum([...LIFECYCLE, ...NEVER_SENT]) }),
]);

const waiting = z.object({ until: z.array(agentStatus).optional(), timeout_ms: z.int().min(0).nullish() });
const reading = z.object({
  source: z.enum(READ_SOURCES),
  lines: z.int().min(0).nullish(),
  format: z.enum(['text', 'ansi']).optional(),
});
export type ReadRequest = z.infer<typeof reading>;

export const herdrMethods = {
  /** The reply's `server` field lets a client distinguish Codemux from herdr. */
  ping: returning<{ type: 'pong'; version: string; protocol: number; server: 'codemux' }>()({}),
  /** The panes that an agent occupies now. */
  'agent.list': returning<{ type: 'agent_list'; agents: AgentRecord[] }>()({}),
  'agent.get': returning<{ type: 'agent_info'; agent: AgentRecord }>()({ target: id }),
  /** Shows the pane, and marks its tab as seen. */
  'agent.focus': returning<{ type: 'agent_info'; agent: AgentRecord }>()({ target: id }),
  /**
   * Sends a prompt, as `codemux send` does. Without `wait`, gives the agent's record from just before Enter was
   * pressed.
   */
  'agent.prompt': returning<{ type: 'agent_prompted'; agent: AgentRecord }>()({
    target: id,
    text,
    wait: waiting.nullish(),
  }),
  /**
   * Waits until the agent has a status in `until`: by default `idle`, `done` or `blocked`. Fails if the agent leaves
   * the pane first.
   */
  'agent.wait': returning<{ type: 'agent_info'; agent: AgentRecord }>()({ target: id, ...waiting.shape }),
  /**
   * Reads the text of an agent's pane. The `recent` sources give 80 lines by default, and 1,000 at most. Reading never
   * scrolls the agent's screen.
   */
  'agent.read': returning<{ type: 'pane_read'; read: Reading }>()({ target: id, ...reading.shape }),
  /** Like `agent.read`, but for any pane, with or without an agent. */
  'pane.read': returning<{ type: 'pane_read'; read: Reading }>()({ pane_id: id, ...reading.shape }),
  'agent.explain': returning<{ type: 'agent_explain'; explain: PaneStatus & Pick<Explanation, 'evidence'> }>()({
    target: id,
  }),
  'tab.list': returning<{ type: 'tab_list'; tabs: TabRecord[] }>()({ workspace_id: id.nullish() }),
  /** Events follow the reply, until the connection closes. */
  'events.subscribe': returning<{ type: 'subscription_started' }>()({
    subscriptions: z.array(subscription).max(MAX_SUBSCRIPTIONS),
  }),
};
