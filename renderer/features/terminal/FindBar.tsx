import { SearchAddon } from '@xterm/addon-search';
import { useEffect, useState } from 'react';
import { useMachine } from '../machine/context';
import { useScheme } from '../machine/scheme';
import { FindField, MAX_MATCHES, NO_QUERY, type Results } from '../navigation/FindField';
import { MATCH_COLORS } from './appearance';
import { terminalOf } from './registry';

export function FindBar({ paneId }: { paneId: string }) {
  const machine = useMachine();
  const [search] = useState(() => new SearchAddon({ highlightLimit: MAX_MATCHES }));
  const [query, setQuery] = useState(NO_QUERY);
  const [results, setResults] = useState<Results>();

  useEffect(() => {
    terminalOf(machine, paneId)?.terminal.loadAddon(search);
    search.onDidChangeResults(setResults);
    return () => search.dispose();
  }, [search, paneId]);

  function find(step: -1 | 1, { text, caseSensitive } = query) {
    const options = { caseSensitive, decorations: MATCH_COLORS[useScheme.getState()] };
    search[step < 0 ? 'findPrevious' : 'findNext'](text, options);
  }

  /** Starts again from the bottom, since the newest output is the likeliest to be wanted. */
  function change(next: typeof query) {
    setQuery(next);
    search.clearDecorations();
    terminalOf(machine, paneId)?.terminal.clearSelection();
    find(-1, next);
  }

  return <FindField paneId={paneId} query={query} results={results} onChange={change} onStep={find} />;
}
