import { type ISearchResultChangeEvent, SearchAddon } from '@xterm/addon-search';
import { ArrowDown, ArrowUp, CaseSensitive, X } from 'lucide-react';
import { type KeyboardEvent, useEffect, useRef, useState } from 'react';
import { IconButton } from '../ui/Button';
import { useScheme } from '../ui/scheme';
import { useUi } from '../ui/state';
import { MATCH_COLORS } from './appearance';
import styles from './FindBar.module.css';
import { focusActiveTerminal, sessionOf } from './registry';

const INPUT_ID = 'find';
/** Counting stops here. */
const MAX_MATCHES = 1000;

export function openFind(paneId: string): void {
  useUi.setState({ finding: paneId });
  document.querySelector<HTMLInputElement>(`#${INPUT_ID}`)?.select();
}

function describe({ resultIndex, resultCount }: ISearchResultChangeEvent): string {
  if (resultCount === 0) return 'No matches';
  const total = resultCount >= MAX_MATCHES ? `${MAX_MATCHES}+` : resultCount;
  return resultIndex < 0 ? `${total} matches` : `${resultIndex + 1} of ${total}`;
}

export function FindBar({ paneId }: { paneId: string }) {
  const [search] = useState(() => new SearchAddon({ highlightLimit: MAX_MATCHES }));
  const [query, setQuery] = useState({ text: '', caseSensitive: false });
  const [count, setCount] = useState('');
  const input = useRef<HTMLInputElement>(null);

  useEffect(() => {
    sessionOf(paneId)?.terminal.loadAddon(search);
    search.onDidChangeResults((results) => setCount(describe(results)));
    input.current?.focus();
    return () => {
      search.dispose();
      if (useUi.getState().finding === paneId) useUi.setState({ finding: null });
    };
  }, [search, paneId]);

  function find(direction: 'findPrevious' | 'findNext', { text, caseSensitive } = query) {
    search[direction](text, { caseSensitive, decorations: MATCH_COLORS[useScheme.getState()] });
  }

  /** Starts again from the bottom, since the newest output is the likeliest to be wanted. */
  function change(next: typeof query) {
    setQuery(next);
    search.clearDecorations();
    sessionOf(paneId)?.terminal.clearSelection();
    find('findPrevious', next);
  }

  function close() {
    useUi.setState({ finding: null });
    focusActiveTerminal();
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'Escape') close();
    if (event.key === 'Enter' && event.target === input.current) find(event.shiftKey ? 'findNext' : 'findPrevious');
  }

  return (
    // biome-ignore lint/a11y/useSemanticElements: <search> is newer than the oldest supported Chromium
    <div className={styles.bar} role="search" onKeyDown={onKeyDown}>
      <input
        ref={input}
        id={INPUT_ID}
        aria-label="Find"
        placeholder="Find"
        spellCheck={false}
        autoComplete="off"
        value={query.text}
        onChange={(event) => change({ ...query, text: event.target.value })}
      />
      <output>{query.text && count}</output>
      <IconButton
        icon={CaseSensitive}
        label="Match case"
        aria-pressed={query.caseSensitive}
        onClick={() => change({ ...query, caseSensitive: !query.caseSensitive })}
      />
      <IconButton icon={ArrowUp} label="Earlier match" onClick={() => find('findPrevious')} />
      <IconButton icon={ArrowDown} label="Later match" onClick={() => find('findNext')} />
      <IconButton icon={X} label="Close" onClick={close} />
    </div>
  );
}
