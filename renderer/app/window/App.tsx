import { lazy, Suspense } from 'react';
import { useTitle } from '../../features/alerts/useTitle';
import { ChangesPage } from '../../features/changes/ChangesPage';
import { ChatPicker } from '../../features/chat/ChatPicker';
import { CheckDialog } from '../../features/checks/CheckDialog';
import { ClosedPage } from '../../features/closed/ClosedPage';
import { ComparePage } from '../../features/compare/ComparePage';
import { KeepDialog } from '../../features/compare/KeepDialog';
import { ConflictsDialog } from '../../features/conflicts/ConflictsDialog';
import { InboxPage } from '../../features/inbox/InboxPage';
import { IntegrationsPage } from '../../features/integrations/IntegrationsPage';
import { LandingDialog } from '../../features/landing/LandingDialog';
import { useConnection, useMachine, useView } from '../../features/machine/context';
import { activeWorkspace } from '../../features/machine/selectors';
import { OverviewPage } from '../../features/overview/OverviewPage';
import { KeyList } from '../../features/palette/KeyList';
import { Palette } from '../../features/palette/Palette';
import { Workspace } from '../../features/panes/Workspace';
import { QuestionDialog } from '../../features/questions/QuestionDialog';
import { CommandsDialog } from '../../features/scripts/CommandsDialog';
import { MoveDialog } from '../../features/session-move/MoveDialog';
import { SettingsPage } from '../../features/settings/SettingsPage';
import { ProjectPicker } from '../../features/sidebar/ProjectPicker';
import { Sidebar } from '../../features/sidebar/Sidebar';
import { SnoozePicker } from '../../features/sidebar/SnoozePicker';
import { FirstRun } from '../../features/tasks/FirstRun';
import { NewTaskDialog } from '../../features/tasks/NewTaskDialog';
import { UndoDialog } from '../../features/undo/UndoDialog';
import { CloseDialog } from '../../features/workspaces/CloseDialog';
import { WorktreesPage } from '../../features/worktrees/WorktreesPage';
import { ErrorBoundary } from '../../ui/ErrorBoundary';
import { useUi } from '../../ui/state';
import { ToastList } from '../../ui/ToastList';
import styles from './App.module.css';
import { Connecting } from './Connecting';
import { Disconnected } from './Disconnected';
import { HostBanner } from './HostBanner';

const HistoryPage = lazy(() => import('../../features/history/HistoryPage'));
const RemotePage = lazy(() => import('../../features/remote/RemotePage'));

export function App() {
  const connection = useConnection();
  return (
    <HostBanner>
      <Title />
      {/* Without the core every status is stale, so nothing that shows one is drawn. */}
      <ErrorBoundary key={connection}>
        {connection === 'open' && <Connected />}
        {connection === 'lost' && <Disconnected />}
        {connection === 'connecting' && (
          <main className={styles.main}>
            <Connecting />
          </main>
        )}
      </ErrorBoundary>
    </HostBanner>
  );
}

/**
 * Keeps the window's title current. It is a separate component, so that a change in the number of waiting agents does
 * not render the whole window again.
 */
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
        {/* The key resets the error boundary when the user goes to another page or workspace. */}
        <ErrorBoundary key={page ?? place}>
          <Page />
        </ErrorBoundary>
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
  if (page === 'worktrees') return <WorktreesPage />;
  if (page === 'integrations') return <IntegrationsPage />;
  if (page === 'phone' || page === 'history')
    return <Suspense>{page === 'phone' ? <RemotePage /> : <HistoryPage />}</Suspense>;
  if (page === 'changes' && workspace) return <ChangesPage key={workspace.id} workspace={workspace} />;
  if (page === 'compare' && workspace?.task) return <ComparePage workspace={workspace} />;
  return workspace ? <Workspace key={workspace.id} workspace={workspace} /> : <FirstRun />;
}

function Dialogs() {
  const machine = useMachine();
  const dialog = useUi((ui) => (ui.dialog?.machineId === machine.id ? ui.dialog : null));
  switch (dialog?.type) {
    case 'new-task':
      return <NewTaskDialog />;
    case 'close':
      return <CloseDialog confirmation={dialog} />;
    case 'move':
      return <MoveDialog confirmation={dialog} />;
    case 'palette':
      return <Palette />;
    case 'projects':
      return <ProjectPicker />;
    case 'snooze':
      return <SnoozePicker workspaceId={dialog.workspace_id} />;
    case 'keep':
      return <KeepDialog workspaceId={dialog.workspace_id} />;
    case 'chat':
      return <ChatPicker workspaceId={dialog.workspace_id} split={dialog.split} />;
    case 'question':
      return <QuestionDialog question={dialog.question} />;
    case 'check':
      return <CheckDialog workspaceId={dialog.workspace_id} />;
    case 'conflicts':
      return <ConflictsDialog workspaceId={dialog.workspace_id} />;
    case 'commands':
      return <CommandsDialog workspaceId={dialog.workspace_id} thenRun={dialog.thenRun} />;
    case 'undo':
      return <UndoDialog report={dialog} />;
    case 'landing':
      return <LandingDialog landing={dialog.landing} action={dialog.action} />;
    case 'keys':
      return <KeyList />;
    default:
      return null;
  }
}
