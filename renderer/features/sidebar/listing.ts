// Which workspaces the sidebar lists, and where.
import type { LayoutView, WorkspaceView } from '../../../protocol/view';
import { useUi } from '../../ui/state';
import { useView } from '../machine/context';
import type { Machine } from '../machine/machine';
import { groupsOf } from './attempts';

export interface Listing {
  /** The attempts at one task are next to each other. */
  cards: WorkspaceView[];
  /** Sorted by when they wake, soonest first. */
  snoozed: WorkspaceView[];
  /** Sorted by when they were settled, latest first. */
  settled: WorkspaceView[];
  activeId: string | null;
  /** The one workspace that Tab stops at. The arrow keys reach the others. */
  tabStopId: string | undefined;
}

function listingOf(
  { workspaces, active_workspace_id: activeId, sidebar }: LayoutView,
  project: string | null,
): Listing {
  const listed = workspaces.filter(
    (workspace) => project === null || sidebar.collapsed || workspace.project_path === project,
  );
  return {
    cards: groupsOf(listed.filter(({ parked }) => !parked)).flat(),
    snoozed: listed
      .filter(({ parked }) => parked?.until)
      .sort((a, b) => Number(a.parked?.until) - Number(b.parked?.until)),
    settled: listed
      .filter(({ parked }) => parked?.until === null)
      .sort((a, b) => Number(b.parked?.since) - Number(a.parked?.since)),
    activeId,
    tabStopId: (listed.find(({ id }) => id === activeId) ?? listed[0])?.id,
  };
}

export function useListing(): Listing {
  const layout = useView((view) => view.layout);
  const project = useUi((ui) => ui.project);
  return listingOf(layout, project);
}

export const listedCards = (machine: Machine): WorkspaceView[] =>
  listingOf(machine.view.layout, useUi.getState().project).cards;
