import { useMemo, useState } from 'react';
import type { ChatItem } from '../../../protocol/chat';
import { FindField, MAX_MATCHES, NO_QUERY } from '../navigation/FindField';
import { findMatches, type Match, patternOf } from './text';

export interface Found extends Match {
  pattern: RegExp;
}

interface Props {
  paneId: string;
  items: ChatItem[];
  current: Found | null;
  /** Called with a new object whenever the user asks to see a match. */
  onFound(found: Found | null): void;
}

export function Find({ paneId, items, current, onFound }: Props) {
  const [query, setQuery] = useState(NO_QUERY);
  const matches = useMemo(() => search(items, query), [items, query]);
  const position = matches.findIndex(({ index, nth }) => index === current?.index && nth === current.nth);

  const show = (match: Match | undefined, { text, caseSensitive } = query) =>
    onFound(match ? { ...match, pattern: patternOf(text, caseSensitive) } : null);

  return (
    <FindField
      paneId={paneId}
      query={query}
      results={{ resultIndex: position, resultCount: matches.length }}
      onChange={(next) => {
        setQuery(next);
        show(search(items, next).at(-1), next);
      }}
      onStep={(step) => show(matches.at(position < 0 ? -1 : (position + step) % matches.length))}
    />
  );
}

const search = (items: ChatItem[], { text, caseSensitive }: typeof NO_QUERY): Match[] =>
  text ? findMatches(items, patternOf(text, caseSensitive), MAX_MATCHES) : [];
