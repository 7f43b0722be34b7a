import type { WorkspaceView } from '../../protocol/view';

export function ChangesPage(_props: { workspace: WorkspaceView }) {
  return null;
}
