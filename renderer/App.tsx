import { lazy, Suspense } from 'react';
import styles from './App.module.css';
import { useTitle } from './alerts/useTitle';
import { ChangesPage } from './changes/ChangesPage';
import { ChatPicker } from './chat/ChatPicker';
import { ClosedPage } from './closed/ClosedPage';
import { KeyList } from './commands/KeyList';
import { Connecting } from './core/Connecting';
import { useConnection } from './core/connection';
import { Disconnected } from './core/Disconnected';
import { OnHost } from './core/OnHost';
import { activeWorkspace } from './core/selectors';
import { useView } from './core/view';
import { InboxPage } from './inbox/InboxPage';
import { IntegrationsPage } from './integrations/IntegrationsPage';
import { OverviewPage } from './overview/OverviewPage';
import { Palette } from './palette/Palette';
import { ProjectPicker } from './palette/ProjectPicker';
import { SnoozePicker } from './palette/SnoozePicker';
import { Workspace } from './panes/Workspace';
import { Reader } from './questions/Reader';
import { SettingsPage } from './settings/SettingsPage';
import { Sidebar } from './sidebar/Sidebar';
import { Boundary } from './ui/Boundary';
import { useUi } from './ui/state';
import { ToastList } from './ui/ToastList';
import { CloseDialog } from './workspaces/CloseDialog';
import { FirstRun } from './workspaces/FirstRun';
import { NewWorkspaceDialog } from './workspaces/NewWorkspaceDialog';

const RemotePage = lazy(() => import('./remote/RemotePage'));

export function App() {
  const connection = useConnection();
  return (
    <OnHost>
      <Title />
      {/* Without the core every status is stale, so nothing that shows one is drawn. */}
      <Boundary key={connection}>
        {connection === 'open' && <Connected />}
        {connection === 'lost' && <Disconnected />}
        {connection === 'connecting' && (
          <main className={styles.main}>
            <Connecting />
          </main>
        )}
      </Boundary>
    </OnHost>
  );
}

/** On its own, or each change of the tally would draw the whole window again. */
function Title() {
  useTitle();
  return null;
}

function Connected() {
  const place = useView(({ layout }) => layout.active_workspace_id);
  const page = useUi((ui) => ui.page);
  return (
    <div className={styles.app}>
      <Sidebar />
      <main className={styles.main}>
        {/* Going elsewhere leaves a fault behind. */}
        <Boundary key={page ?? place}>
          <Page />
        </Boundary>
      </main>
      <ToastList />
      <Dialogs />
    </div>
  );
}

function Page() {
  const page = useUi((ui) => ui.page);
  const workspace = useView(activeWorkspace);
  if (page === 'settings') return <SettingsPage />;
  if (page === 'overview') return <OverviewPage />;
  if (page === 'inbox') return <InboxPage />;
  if (page === 'closed') return <ClosedPage />;
  if (page === 'integrations') return <IntegrationsPage />;
  if (page === 'phone')
    return (
      <Suspense>
        <RemotePage />
      </Suspense>
    );
  if (page === 'changes' && workspace) return <ChangesPage key={workspace.id} workspace={workspace} />;
  return workspace ? <Workspace key={workspace.id} workspace={workspace} /> : <FirstRun />;
}

function Dialogs() {
  const dialog = useUi((ui) => ui.dialog);
  switch (dialog?.type) {
    case 'new-workspace':
      return <NewWorkspaceDialog />;
    case 'close':
      return <CloseDialog question={dialog} />;
    case 'palette':
      return <Palette />;
    case 'projects':
      return <ProjectPicker />;
    case 'snooze':
      return <SnoozePicker workspaceId={dialog.workspace_id} />;
    case 'chat':
      return <ChatPicker workspaceId={dialog.workspace_id} split={dialog.split} />;
    case 'question':
      return <Reader question={dialog.question} />;
    case 'keys':
      return <KeyList />;
    default:
      return null;
  }
}
