// The palette's matches in the history. Each opens the History page at that message.
import { MessageSquareText, Search } from 'lucide-react';
import { termsOf } from '../../../protocol/search-terms';
import { type Choice, Row } from '../commands/Picker';
import { useMachine } from '../machine/context';
import { shownTime } from '../machine/names';
import { useQuery } from '../machine/useQuery';
import { keyOf, showHistory } from './state';

/** Fewer letters match nearly every message. A word of Chinese or Japanese is often shorter. */
const WORTH_SEARCHING = /.{3}|\p{Script=Han}/u;

export function useHistoryChoices(text: string): Choice[] {
  const machine = useMachine();
  const isSearched = termsOf(text).some((term) => WORTH_SEARCHING.test(term));
  const result = useQuery('history.search', isSearched ? { text, limit: 5, excerpt_chars: 64 } : null, 0);
  if (!isSearched || !result || 'problem' in result) return [];

  const { hits, truncated } = result.value;
  const choices = hits.map((hit) => ({
    id: keyOf(hit),
    text: hit.text,
    row: <Row icon={<MessageSquareText />} label={hit.text} aside={`${hit.agent} · ${shownTime(hit.at)}`} />,
    run: () => showHistory(machine, result.params.text, hit),
  }));
  const label = 'All matches in the history';
  const all = {
    id: label,
    text: label,
    row: <Row icon={<Search />} label={label} />,
    run: () => showHistory(machine, text),
  };
  return truncated ? [...choices, all] : choices;
}
