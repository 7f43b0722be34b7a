// The current page's console, under the page.
import { CircleX, TriangleAlert, X } from 'lucide-react';
import { memo, useEffect, useLayoutEffect, useRef, useState } from 'react';
import type { ConsoleEntry } from '../../../protocol/browser';
import { IconButton } from '../../ui/Button';
import { useMachine } from '../machine/context';
import { useQuery } from '../machine/useQuery';
import styles from './Console.module.css';

const ICONS = {
  error: <CircleX aria-label="Error" />,
  warning: <TriangleAlert aria-label="Warning" />,
  info: null,
  debug: null,
};
/** Within this distance of its end, the list follows new entries. */
const FOLLOWS_WITHIN_PX = 24;

const Entry = memo(({ level, text, source }: Pick<ConsoleEntry, 'level' | 'text' | 'source'>) => (
  <li className={styles.entry} data-level={level}>
    {ICONS[level]}
    <span className={styles.text}>{text}</span>
    {source && (
      <span className={`${styles.source} truncate`} title={source}>
        {source.replace(/^.*\/(?!:\d+$)/, '')}
      </span>
    )}
  </li>
));

interface Props {
  workspaceId: string;
  tabId: string | undefined;
  onClose(): void;
}

export function Console({ workspaceId: workspace_id, tabId, onClose }: Props) {
  const machine = useMachine();
  const [changes, setChanges] = useState(0);
  const result = useQuery('browser_view.console', { workspace_id }, `${tabId} ${changes}`);
  const entries = result && 'value' in result ? result.value : [];
  const list = useRef<HTMLUListElement>(null);
  const isFollowing = useRef(true);

  useEffect(() => {
    const shown = new AbortController();
    const count = (logged: { workspace_id: string }) =>
      logged.workspace_id === workspace_id && setChanges((n) => n + 1);
    machine.on('browser_view.logged', count, shown.signal);
    return () => shown.abort();
  }, [machine, workspace_id]);
  useLayoutEffect(() => {
    if (isFollowing.current) list.current?.scrollTo(0, list.current.scrollHeight);
  }, [result]);

  return (
    <section className={styles.console} aria-label="Console">
      <header>
        <h3>Console</h3>
        <IconButton icon={X} label="Close console" onClick={onClose} />
      </header>
      <ul
        ref={list}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
        tabIndex={0}
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
          isFollowing.current = scrollHeight - scrollTop - clientHeight < FOLLOWS_WITHIN_PX;
        }}
      >
        {entries.map(({ level, text, source }, index) => (
          <Entry key={index} level={level} text={text} source={source} />
        ))}
        {result && entries.length === 0 && <li className={styles.none}>This page has logged nothing.</li>}
      </ul>
    </section>
  );
}
