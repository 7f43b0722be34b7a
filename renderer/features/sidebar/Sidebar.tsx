import { Keyboard, ListFilter, PanelLeftClose, Plus, X } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { Avatar } from '../../ui/Avatar';
import { Button, IconButton } from '../../ui/Button';
import { useUi } from '../../ui/state';
import { ClosedLink } from '../closed/ClosedLink';
import { CommandButton } from '../commands/CommandButton';
import { runCommand } from '../commands/registry';
import { Shortcut } from '../commands/Shortcut';
import { useMachine, useView } from '../machine/context';
import { projectsOf } from '../machine/projects';
import { focusActivePane } from '../navigation/visible-panes';
import { StartingTask } from '../tasks/StartProgress';
import { WorktreesLink } from '../worktrees/WorktreesLink';
import { Cards } from './Cards';
import { useDensity } from './density';
import { Elsewhere } from './Elsewhere';
import { SIDEBAR_ID } from './focus';
import { InboxButton } from './InboxButton';
import { onSidebarKey } from './keys';
import { useListing } from './listing';
import { NeedsYou } from './NeedsYou';
import { Notices } from './Notices';
import { ParkedRows } from './ParkedRows';
import { PAGES } from './pages';
import { Rail } from './Rail';
import { ResizeHandle } from './ResizeHandle';
import styles from './Sidebar.module.css';

export function Sidebar() {
  const { width, collapsed } = useView(useShallow(({ layout }) => layout.sidebar));
  // Collapsing or expanding may have removed the element that had the focus.
  useEffect(() => {
    if (document.activeElement === document.body) focusActivePane();
  }, [collapsed]);
  if (collapsed) return <Rail />;
  return (
    <Resizable savedWidth={width}>
      <Header />
      <NeedsYou />
      <Filter />
      <Lists />
      <Notices />
      <Footer />
    </Resizable>
  );
}

function Resizable({ savedWidth, children }: { savedWidth: number; children: ReactNode }) {
  const machine = useMachine();
  const [draggedWidth, setDraggedWidth] = useState<number | null>(null);
  const width = draggedWidth ?? savedWidth;
  return (
    <nav
      id={SIDEBAR_ID}
      className={styles.sidebar}
      style={{ width }}
      aria-label="Sidebar"
      onKeyDown={(event) => onSidebarKey(machine, event)}
    >
      {children}
      <ResizeHandle savedWidth={savedWidth} width={width} onDrag={setDraggedWidth} />
    </nav>
  );
}

function Header() {
  const machine = useMachine();
  const hasProjects = useView(({ layout }) =>
    layout.workspaces.some(({ project_path }) => project_path !== layout.workspaces[0]?.project_path),
  );
  return (
    <div className={styles.header}>
      <button type="button" className={styles.search} onClick={() => runCommand(machine, 'palette.open')}>
        Search <Shortcut command="palette.open" />
      </button>
      {hasProjects && <CommandButton command="sidebar.filter" icon={ListFilter} label="Filter by project" />}
      <InboxButton />
      <CommandButton command="workspace.new" icon={Plus} label="New task" />
    </div>
  );
}

function Filter() {
  const path = useUi((ui) => ui.project);
  const workspaces = useView(({ layout }) => layout.workspaces);
  const home = useView(({ host }) => host.user_home);
  const project = path && projectsOf(workspaces, home).find((one) => one.path === path);
  if (!project) return null;
  const hidden = workspaces.filter(({ project_path }) => project_path !== path).length;
  return (
    <div className={styles.filter} data-testid="project-filter">
      <Avatar project={project.name} />
      <span className="truncate" title={project.label}>
        {project.label}
      </span>
      <span className={styles.hidden}>{hidden} hidden</span>
      <IconButton icon={X} label="Show all projects" onClick={() => useUi.setState({ project: null })} />
    </div>
  );
}

function Lists() {
  const listing = useListing();
  const { cards, snoozed, settled, activeId, tabStopId } = listing;
  const list = useRef<HTMLDivElement>(null);
  const density = useDensity(list, cards.length);
  return (
    <div ref={list} className={styles.lists} data-density={density}>
      {tabStopId && <StartingTask />}
      {cards.length > 0 ? (
        <Cards {...listing} />
      ) : (
        <p className={styles.none}>
          {tabStopId ? 'All clear. A card comes back when its agent works or needs you.' : 'No workspaces yet'}
        </p>
      )}
      <Elsewhere />
      <ParkedRows title="Snoozed" workspaces={snoozed} {...{ activeId, tabStopId }} />
      <ParkedRows title="Settled" workspaces={settled} {...{ activeId, tabStopId }} />
      <ClosedLink />
      <WorktreesLink />
    </div>
  );
}

function Footer() {
  const machine = useMachine();
  const open = useUi((ui) => ui.page);
  return (
    <footer className={styles.footer}>
      {PAGES.map(({ page, label }) => (
        <Button
          key={page}
          variant="quiet"
          aria-pressed={page === open}
          onClick={() => runCommand(machine, `${page}.open`)}
        >
          {label}
        </Button>
      ))}
      <span className={styles.tools}>
        <CommandButton command="keys.open" icon={Keyboard} label="Keyboard shortcuts" className={styles.keys} />
        <CommandButton command="sidebar.toggle" icon={PanelLeftClose} label="Collapse sidebar" />
      </span>
    </footer>
  );
}
