import { hidesResult, lineOf } from '../../../protocol/inbox';
import { type BusEntry, byPriority, type Status } from '../../../protocol/status';
import { folded } from '../../../protocol/text';
import type { Usage } from '../../../protocol/usage';
import type { GitState, WorkspaceView } from '../../../protocol/view';
import { externalAgentOf } from '../machine/external-agents';
import { paneName, workspaceSubtitle, workspaceTitle } from '../machine/names';
import { agentPanes, panesOf } from '../machine/selectors';
import type { ViewState } from '../machine/view';

/** An agent in a pane, a workspace that has none, or an agent in another terminal. */
export interface Entry {
  kind: 'pane' | 'workspace' | 'external';
  id: string;
  project: string;
  project_path: string;
  title: string;
  place: string;
  who: string;
  words: string | null;
  git: GitState | null;
  usage?: Usage;
  status: Status;
  unseen: boolean;
  since?: number;
  reason?: string;
}

export interface Filters {
  text: string;
  /** The path of the project to filter by, or the empty string for all projects. */
  project: string;
  status: Status | 'all';
}

function workspaceEntries(view: ViewState, workspace: WorkspaceView): Entry[] {
  const { id, project, project_path, git } = workspace;
  const panes = panesOf(view, workspace.tabs);
  const common = { project, project_path, git, place: workspaceSubtitle(workspace) };
  const agents = agentPanes(panes).map((pane): Entry => {
    const { status, unseen, since, reason, agent } = pane.status;
    const who = [...new Set([paneName(pane), agent, pane.id])].filter(Boolean).join(' · ');
    const title = workspaceTitle(workspace, [pane, ...panes]);
    const words = lineOf(pane.status) ?? pane.title;
    return {
      ...common,
      kind: 'pane',
      id: pane.id,
      title,
      who,
      words,
      status,
      unseen,
      since,
      reason,
      usage: pane.usage,
    };
  });
  if (agents.length > 0) return agents;
  const title = workspaceTitle(workspace, panes);
  return [{ ...common, kind: 'workspace', id, title, who: 'No agent', words: null, status: 'idle', unseen: false }];
}

function externalEntry(entry: BusEntry): Entry {
  const { project, title, agent, detail, shown } = externalAgentOf(entry);
  const place = `${project} · Elsewhere`;
  return {
    kind: 'external',
    id: `key ${entry.key}`,
    project,
    project_path: entry.cwd || entry.key,
    title,
    place,
    who: agent,
    words: detail,
    git: null,
    ...shown,
  };
}

/** Most urgent first, and then the longest wait. Idle entries keep the order of the sidebar. */
export function entriesOf(view: ViewState): Entry[] {
  const waitOf = ({ status, since }: Entry) => (status !== 'idle' && since) || Number.MAX_SAFE_INTEGER;
  return [
    ...view.layout.workspaces.flatMap((workspace) => workspaceEntries(view, workspace)),
    ...view.elsewhere.entries.map(externalEntry),
  ].sort((a, b) => byPriority(a.status, b.status) || Number(b.unseen) - Number(a.unseen) || waitOf(a) - waitOf(b));
}

/** The Done filter also finds an entry whose unseen result is hidden by a higher status. */
export const hasStatus = (entry: Entry, status: Filters['status']): boolean =>
  status === 'all' || entry.status === status || (status === 'review' && hidesResult(entry));

/** Filters by project and text only, so that the status filter can count what is left. */
export function narrowed(entries: Entry[], filters: Filters): Entry[] {
  const typed = folded(filters.text).split(/\s+/);
  return entries.filter(({ id, project_path, title, place, who, words }) => {
    const searched = folded([id, title, place, who, words].join(' '));
    return (!filters.project || project_path === filters.project) && typed.every((word) => searched.includes(word));
  });
}
