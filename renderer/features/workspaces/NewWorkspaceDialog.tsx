import { Dialog } from '../../ui/Dialog';
import { closeDialog } from '../../ui/state';
import { WorkspaceForm } from './WorkspaceForm';

export function NewWorkspaceDialog() {
  return (
    <Dialog title="New workspace" description="A project, with its own tabs and a card in the sidebar.">
      <WorkspaceForm onCancel={closeDialog} />
    </Dialog>
  );
}
