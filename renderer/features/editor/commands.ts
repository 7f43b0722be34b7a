import type { WorkspaceView } from '../../../protocol/view';
import type { Commands } from '../commands/registry';
import { focusedWorkspace, onWorkspace } from '../commands/targets';
import type { Machine } from '../machine/machine';
import { copyPath, type FilePlace, openInEditor, reveal } from './actions';

/** The file and line that a page shows, such as the line under the cursor in Changes. */
export const shownFile: { current: FilePlace | null } = { current: null };

const placeIn = (machine: Machine, { id, path }: WorkspaceView): FilePlace =>
  (!focusedWorkspace(machine) && shownFile.current) || { workspace_id: id, path };

export const editorCommands = {
  'editor.open': onWorkspace((machine, workspace) => openInEditor(machine, placeIn(machine, workspace))),
  'path.copy': onWorkspace((machine, workspace) => copyPath(placeIn(machine, workspace))),
  'path.reveal': onWorkspace((machine, workspace) => reveal(machine, placeIn(machine, workspace))),
} satisfies Commands;
