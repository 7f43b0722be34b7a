// Lists the current conditions that are worth a push: panes that need the user, unseen results, and open notices.

import { folderName, paneTitle, workspaceTitle } from '../../../protocol/names';
import type { InboxItem } from '../../../protocol/questions';
import type { Pane } from '../../panes/pane';
import type { Panes } from '../../panes/panes';
import { conditionOf } from '../../status/describe';
import { lastResult } from '../../status/state';
import type { Workspace } from '../../workspaces/layout';
import type { LayoutStore } from '../../workspaces/layout-store';
import { silences } from '../attention/parking';
import type { Inbox } from '../questions/inbox';

interface Dependencies {
  layout: LayoutStore;
  panes: Panes;
  inbox: Inbox;
}

export interface Condition {
  /** Stays the same for as long as the condition lasts. */
  id: string;
  kind: 'needs_you' | 'finished' | 'failed' | 'notice' | 'test';
  since: number;
  pane_id: string | null;
  /** True if the condition's workspace is muted, or has been parked (settled or snoozed) since the condition began. */
  silenced: boolean;
  /** The condition began after the earlier run of the app had ended, so that run has not pushed it. */
  aroseWhileAway?: boolean;
  contents: { agent: string | null; title: string | null; text: string | null };
}

function pushableOf({ state }: Pane): Pick<Condition, 'kind' | 'since'> | null {
  const { shown, watched } = state;
  const result = lastResult(state);
  if (conditionOf(state)?.kind === 'needs_you') return { kind: 'needs_you', since: shown.since };
  // A result in a pane that is on screen counts as seen at once, although the user may have walked away. So such a
  // result is still worth a push.
  if (!result || result.quiet || (result.seen && !watched)) return null;
  return result.outcome === 'finished' || result.outcome === 'failed'
    ? { kind: result.outcome, since: result.at }
    : null;
}

function ofPane(pane: Pane, workspace: Workspace): Condition | null {
  const pushable = pushableOf(pane);
  if (!pushable) return null;
  const view = pane.view();
  const text = pushable.kind === 'needs_you' ? view.status.detail : (lastResult(pane.state)?.text ?? null);
  return {
    ...pushable,
    id: `${pane.id}/${pushable.kind}/${pushable.since}`,
    pane_id: pane.id,
    silenced: silences(workspace, pushable.since),
    aroseWhileAway: pane.aroseWhileAway(pushable.since),
    contents: { agent: view.status.agent, title: paneTitle(workspace, view), text },
  };
}

const ofItem = (
  { id, kind, at, pane_id, agent, cwd, text }: InboxItem,
  workspace: Workspace | undefined,
): Condition => ({
  id,
  kind: kind === 'notice' ? 'notice' : 'needs_you',
  since: at,
  pane_id,
  silenced: !!workspace && silences(workspace, at),
  contents: { agent, title: workspace ? workspaceTitle(workspace, []) : cwd && folderName(cwd), text },
});

export function currentConditions({ layout, panes, inbox }: Dependencies): Condition[] {
  const { workspaces } = layout.current;
  const ofPanes = workspaces.flatMap((workspace) =>
    workspace.panes.flatMap(({ id }) => panes.find(id) ?? []).flatMap((pane) => ofPane(pane, workspace) ?? []),
  );
  const workspaceOf = ({ pane_id }: InboxItem) =>
    workspaces.find(({ panes }) => panes.some(({ id }) => id === pane_id));
  // A question from a pane is already covered by that pane's condition.
  const items = inbox.items.filter(({ kind, state, pane_id }) => state === 'open' && (kind === 'notice' || !pane_id));
  return [...ofPanes, ...items.map((item) => ofItem(item, workspaceOf(item)))];
}
