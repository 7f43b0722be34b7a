import styles from './App.module.css';
import { ChangesPage } from './changes/ChangesPage';
import { useConnection } from './core/connection';
import { Disconnected } from './core/Disconnected';
import { activeWorkspace } from './core/selectors';
import { useView } from './core/view';
import { IntegrationsPage } from './integrations/IntegrationsPage';
import { Workspace } from './panes/Workspace';
import { SettingsPage } from './settings/SettingsPage';
import { Sidebar } from './sidebar/Sidebar';
import { useUi } from './ui/state';
import { CloseDialog } from './workspaces/CloseDialog';
import { FirstRun } from './workspaces/FirstRun';
import { NewWorkspaceDialog } from './workspaces/NewWorkspaceDialog';

export function App() {
  const connection = useConnection();
  if (connection === 'connecting') return null;
  // Without the core every status is stale, so none is drawn.
  if (connection === 'lost') return <Disconnected />;
  return (
    <div className={styles.app}>
      <Sidebar />
      <main className={styles.main}>
        <Page />
      </main>
      <Dialogs />
    </div>
  );
}

function Page() {
  const page = useUi((ui) => ui.page);
  const workspace = useView(activeWorkspace);
  if (page === 'settings') return <SettingsPage />;
  if (page === 'integrations') return <IntegrationsPage />;
  if (page === 'changes' && workspace) return <ChangesPage key={workspace.id} workspace={workspace} />;
  return workspace ? <Workspace key={workspace.id} workspace={workspace} /> : <FirstRun />;
}

function Dialogs() {
  const dialog = useUi((ui) => ui.dialog);
  if (!dialog) return null;
  return dialog.type === 'close' ? <CloseDialog question={dialog} /> : <NewWorkspaceDialog />;
}
