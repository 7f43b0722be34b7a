import { Plus } from 'lucide-react';
import { HANDLERS } from '../commands/handlers';
import { Shortcut } from '../commands/Shortcut';
import { useView } from '../core/view';
import { Button } from '../ui/Button';
import { useUi } from '../ui/state';
import { Card } from './Card';
import { SIDEBAR_ID, walkSidebar } from './focus';
import { NeedsYou } from './NeedsYou';
import { Notices } from './Notices';
import styles from './Sidebar.module.css';

export function Sidebar() {
  const { workspaces, active_workspace_id } = useView((view) => view.layout);
  const page = useUi((ui) => ui.page);
  return (
    <nav id={SIDEBAR_ID} className={styles.sidebar} aria-label="Sidebar" onKeyDown={walkSidebar}>
      <button type="button" className={styles.add} onClick={HANDLERS['workspace.new']}>
        <Plus />
        <span className="truncate">New workspace</span>
        <Shortcut command="workspace.new" />
      </button>
      <NeedsYou />
      <ul className={styles.cards} aria-label="Workspaces">
        {workspaces.map((workspace) => (
          <Card key={workspace.id} workspace={workspace} active={workspace.id === active_workspace_id} />
        ))}
        {workspaces.length === 0 && <li className={styles.none}>No workspaces yet</li>}
      </ul>
      <Notices />
      <footer className={styles.footer}>
        <Button variant="quiet" aria-pressed={page === 'integrations'} onClick={HANDLERS['integrations.open']}>
          Integrations
        </Button>
        <Button variant="quiet" aria-pressed={page === 'settings'} onClick={HANDLERS['settings.open']}>
          Settings
        </Button>
      </footer>
    </nav>
  );
}
