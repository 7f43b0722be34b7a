// The agents that a phone lists. Each has only the fields that the phone's page draws.
import { lineOf } from '../../../protocol/inbox';
import { folderName, paneTitle } from '../../../protocol/names';
import type { PhoneAgent } from '../../../protocol/remote';
import { type BusEntry, byPriority } from '../../../protocol/status';
import { asTitle } from '../../../protocol/text';
import type { PaneView, WorkspaceView } from '../../../protocol/view';

/** Limits how many agents outside the panes are listed, because there can be thousands. */
const OUTSIDERS_LISTED = 50;

/** A phone does not list an idle pane without an agent, nor a held one, which only repeats its set-up's status. */
export const isListed = ({ status, first_prompt }: PaneView): boolean =>
  first_prompt?.phase !== 'held' && (status.agent !== null || status.status !== 'idle');

function ofPane(pane: PaneView, workspace: WorkspaceView): PhoneAgent {
  const { status, unseen, unheard, since, reason, agent } = pane.status;
  const detail = lineOf(pane.status);
  const title = paneTitle(workspace, pane);
  const { project } = workspace;
  return {
    id: pane.id,
    pane_id: pane.id,
    project,
    title,
    agent,
    detail,
    status: { status, unseen, unheard, since, reason },
  };
}

function ofOutsider({ key, agent, status, unseen, title, detail, last_words, cwd, updated_at }: BusEntry): PhoneAgent {
  const project = cwd ? folderName(cwd) : asTitle(key);
  // The bus says when an agent last reported, which is not when its work began.
  const since = status === 'working' ? undefined : updated_at * 1000;
  const named = { id: key, pane_id: null, project, title: title ?? project, agent };
  return { ...named, detail: (unseen && last_words) || detail || null, status: { status, unseen, since } };
}

export function listAgents(workspaces: WorkspaceView[], panes: PaneView[], outsiders: BusEntry[]): PhoneAgent[] {
  const listed = panes.filter(isListed);
  return [
    ...workspaces.flatMap((workspace) =>
      listed.filter((pane) => pane.workspace_id === workspace.id).map((pane) => ofPane(pane, workspace)),
    ),
    ...outsiders.slice(0, OUTSIDERS_LISTED).map(ofOutsider),
  ].sort(({ status: a }, { status: b }) => byPriority(a.status, b.status) || Number(b.unseen) - Number(a.unseen));
}
