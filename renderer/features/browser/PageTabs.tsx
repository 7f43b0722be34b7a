// The browser's own tabs, which are shown once there are two.
import { X } from 'lucide-react';
import type { BrowserState, PageTab } from '../../../protocol/browser';
import { IconButton } from '../../ui/Button';
import { useMachine } from '../machine/context';
import styles from './Browser.module.css';
import { hostOf } from './state';

const nameOf = ({ title, url }: PageTab) => (title !== url && title) || hostOf(url) || 'New tab';

export function PageTabs({ workspaceId: workspace_id, state }: { workspaceId: string; state: BrowserState }) {
  const machine = useMachine();
  const close = (tab_id: string) => machine.act('browser_view.close_tab', { workspace_id, tab_id });
  return (
    <ul className={styles.tabs} aria-label="Page tabs">
      {state.tabs.map((tab) => (
        <li key={tab.id} className={styles.tab} data-current={tab.id === state.current_tab_id}>
          <button
            type="button"
            className="truncate"
            title={nameOf(tab)}
            aria-current={tab.id === state.current_tab_id}
            onClick={() => machine.act('browser_view.select_tab', { workspace_id, tab_id: tab.id })}
            onAuxClick={({ button }) => button === 1 && close(tab.id)}
          >
            {nameOf(tab)}
          </button>
          <IconButton icon={X} label={`Close ${nameOf(tab)}`} onClick={() => close(tab.id)} />
        </li>
      ))}
    </ul>
  );
}
