// The page that searches the prompts and replies of open and closed panes.
import { Search, SearchX, TextSearch } from 'lucide-react';
import { type KeyboardEvent, useEffect, useRef, useState } from 'react';
import { useStore } from 'zustand';
import type { HistoryHit } from '../../../protocol/history';
import { DEFAULT_HITS, MAX_HITS, MAX_QUERY_CHARS, termsOf } from '../../../protocol/search-terms';
import { counted } from '../../../protocol/text';
import { Button } from '../../ui/Button';
import { EmptyState } from '../../ui/EmptyState';
import form from '../../ui/form.module.css';
import { Page } from '../../ui/Page';
import { useMachine, useView } from '../machine/context';
import { useQuery } from '../machine/useQuery';
import { Context } from './Context';
import styles from './History.module.css';
import { HitRow } from './HitRow';
import { resume } from './resume';
import { keyOf, searchOf } from './state';

const EXCERPT_CHARS = 100;
const LIST_ID = 'history-hits';
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

function Notes({ notes }: { notes: string[] }) {
  if (notes.length === 0) return null;
  return (
    <details className={styles.notes}>
      <summary>{counted(notes.length, 'transcript')} could not be read in full</summary>
      {notes.map((note) => (
        <p key={note}>{note}</p>
      ))}
    </details>
  );
}

function NoHits({ problem, isSearched }: { problem: string | null; isSearched: boolean }) {
  if (!isSearched)
    return (
      <EmptyState icon={<TextSearch />} title="Find what was said">
        <p>Search your prompts and your agents’ replies, in open and closed panes. Double quotes make a phrase.</p>
      </EmptyState>
    );
  return (
    <EmptyState icon={<SearchX />} role="status" title={problem ? 'The search failed' : 'No prompt or reply matches'}>
      <p>{problem ?? 'A message must have every word. Try fewer.'}</p>
    </EmptyState>
  );
}

export default function HistoryPage() {
  const machine = useMachine();
  const store = searchOf(machine);
  const { text, chosen } = useStore(store);
  const [limit, setLimit] = useState(DEFAULT_HITS);
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    input.current?.focus();
    input.current?.select();
  }, []);

  const isSearched = termsOf(text).length > 0;
  const closedCount = useView((view) => view.closed_count);
  const latest = useQuery(
    'history.search',
    isSearched ? { text, limit, excerpt_chars: EXCERPT_CHARS } : null,
    closedCount,
  );
  const result = isSearched ? latest : undefined;
  const { hits = [], notes = [], truncated = false } = result && 'value' in result ? result.value : {};
  const query = result?.params.text ?? '';
  const hit = hits.find((one) => keyOf(one) === chosen) ?? hits[0];

  function onType(typed: string) {
    store.setState({ text: typed, chosen: '' });
    setLimit(DEFAULT_HITS);
  }

  function choose(one: HistoryHit | undefined) {
    if (one) store.setState({ chosen: keyOf(one) });
    input.current?.focus();
  }

  function onKeyDown(event: KeyboardEvent) {
    if (!hit || event.nativeEvent.isComposing) return;
    const step = STEPS[event.key];
    if (step) {
      event.preventDefault();
      choose(hits[hits.indexOf(hit) + step]);
    }
    // The hits on screen may still be those of an earlier text.
    if (event.key === 'Enter' && !event.repeat && query === text) resume(machine, hit);
  }

  return (
    <Page title="History">
      <div className={styles.history}>
        <div className={styles.layout}>
          <div className={styles.search}>
            <Search />
            <input
              ref={input}
              className={form.input}
              role="combobox"
              aria-label="Search prompts and replies"
              aria-controls={LIST_ID}
              aria-expanded={!!hit}
              aria-activedescendant={hit && keyOf(hit)}
              placeholder="Search prompts and replies"
              spellCheck={false}
              autoComplete="off"
              maxLength={MAX_QUERY_CHARS}
              value={text}
              onChange={(event) => onType(event.target.value)}
              onKeyDown={onKeyDown}
            />
            <Notes notes={notes} />
          </div>
          <div className={styles.hits} hidden={!hit}>
            <div id={LIST_ID} role="listbox" aria-label="Matches, the latest first">
              {hits.map((one) => (
                <HitRow
                  key={keyOf(one)}
                  hit={one}
                  terms={termsOf(query)}
                  isChosen={one === hit}
                  onChoose={() => choose(one)}
                />
              ))}
            </div>
            {truncated && limit < MAX_HITS && (
              <Button variant="quiet" onClick={() => setLimit(Math.min(MAX_HITS, limit * 3))}>
                Older matches
              </Button>
            )}
            {truncated && limit === MAX_HITS && <p className={form.hint}>Add a word to find older matches.</p>}
          </div>
          {hit && <Context key={keyOf(hit)} hit={hit} query={query} />}
          {!hit && (result || !isSearched) && (
            <div className={styles.none}>
              <NoHits isSearched={isSearched} problem={result && 'problem' in result ? result.problem : null} />
            </div>
          )}
        </div>
      </div>
    </Page>
  );
}
