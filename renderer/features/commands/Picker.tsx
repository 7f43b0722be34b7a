// A list to choose from by typing. The palette and the smaller pickers are built on it.
import { Command, defaultFilter } from 'cmdk';
import { Search } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { type ReactNode, useRef, useState } from 'react';
import { folded } from '../../../protocol/text';
import { closeDialog } from '../../ui/state';
import { focusActivePane } from '../navigation/visible-panes';
import styles from './Picker.module.css';

export interface Choice {
  id: string;
  /** The text that the query is matched against. */
  text: string;
  /** Longer text, in which each word of the query must occur as it was typed. Such a match comes last. */
  content?: string;
  row: ReactNode;
  run(): void;
}

interface Group {
  heading: string;
  choices: Choice[];
  /** The most choices to list. Typing finds the rest. */
  limit?: number;
  /** Lists nothing until something is typed. */
  onlyWhenSearched?: boolean;
  /** The choices are the result of a search for the query. They keep their order, and come last. */
  isSearchResult?: boolean;
}

/** The lowest score that counts as a match. Below it, the query's letters are scattered all over the text. */
const MIN_SCORE = 0.1;
/** Only this much of a text is matched, since the time grows with the square of its length. */
const MATCHED_CHARS = 200;

/** The query's words may match in any order, but a text that begins with exactly those words scores highest. */
function scoreOf(choice: Choice, words: string[]): number {
  if (words.length === 0) return 1;
  const text = folded(choice.text);
  if (`${text} `.startsWith(`${words.join(' ')} `)) return 2;
  const content = `${text} ${folded(choice.content ?? '')}`;
  const scoreOfWord = (word: string) =>
    Math.max(defaultFilter(text.slice(0, MATCHED_CHARS), word), content.includes(word) ? MIN_SCORE : 0);
  return Math.min(1, ...words.map(scoreOfWord));
}

/** Sorts the matching choices, and their groups, best first. An empty query keeps the given order. */
function matching(groups: Group[], query: string) {
  const words = folded(query).split(/\s+/).filter(Boolean);
  return groups
    .filter(({ onlyWhenSearched }) => !onlyWhenSearched || words.length > 0)
    .map(({ heading, choices, limit = Infinity, isSearchResult }) => {
      const scored = choices.map((choice) => ({
        ...choice,
        score: isSearchResult ? MIN_SCORE : scoreOf(choice, words),
      }));
      const found = scored.filter(({ score }) => score >= MIN_SCORE).sort((a, b) => b.score - a.score);
      return {
        heading,
        cut: found.length > limit ? ` · ${limit} of ${found.length}` : '',
        choices: found.slice(0, limit),
      };
    })
    .filter(({ choices }) => choices.length > 0)
    .sort((a, b) => (b.choices[0]?.score ?? 0) - (a.choices[0]?.score ?? 0));
}

/**
 * The element to focus when the picker closes. A button that was clicked does not count: the pane gets the focus then.
 */
function focusToRestore(): HTMLElement | null {
  const holder = document.activeElement;
  return holder instanceof HTMLElement && !holder.matches('body, button:not(:focus-visible, [data-opens])')
    ? holder
    : null;
}

interface Props {
  title: string;
  groups: Group[];
  /** Shown while the choices are not yet known. */
  waiting?: string;
  onQuery?(query: string): void;
}

export function Picker({ title, groups, waiting, onQuery }: Props) {
  const [query, setQuery] = useState('');
  const [opener] = useState(focusToRestore);
  const chosen = useRef<Choice>(null);
  const found = matching(groups, query);

  // A command acts on whatever has the focus, so the focus is restored before the command runs.
  function runChosen(event: Event) {
    event.preventDefault();
    if (opener?.isConnected) opener.focus();
    else focusActivePane();
    chosen.current?.run();
  }

  function onType(typed: string) {
    setQuery(typed);
    onQuery?.(typed);
  }

  function choose(choice: Choice) {
    chosen.current = choice;
    closeDialog();
  }

  return (
    <Dialog.Root open onOpenChange={closeDialog}>
      <Dialog.Portal>
        <Dialog.Overlay className={styles.scrim}>
          <Dialog.Content className={styles.picker} aria-describedby={undefined} onCloseAutoFocus={runChosen}>
            <Dialog.Title hidden>{title}</Dialog.Title>
            <Command label={title} shouldFilter={false} loop>
              <div className={styles.search}>
                <Search />
                <Command.Input placeholder={`${title}…`} maxLength={100} value={query} onValueChange={onType} />
              </div>
              <Command.List className={styles.list} label={title} hidden={found.length === 0}>
                {found.map(({ heading, cut, choices }) => (
                  <Command.Group key={heading} value={heading} heading={heading + cut}>
                    {choices.map((choice) => (
                      <Command.Item
                        key={choice.id}
                        className={styles.row}
                        value={choice.id}
                        onSelect={() => choose(choice)}
                      >
                        {choice.row}
                      </Command.Item>
                    ))}
                  </Command.Group>
                ))}
              </Command.List>
              {found.length === 0 && (
                <p className={styles.none} role="status">
                  {waiting ?? 'Nothing matches. Try fewer letters.'}
                </p>
              )}
            </Command>
          </Dialog.Content>
        </Dialog.Overlay>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

interface RowProps {
  icon?: ReactNode;
  label: string;
  /** Secondary text after the label. */
  note?: string;
  /** Shown at the right end of the row. */
  aside?: ReactNode;
}

export function Row({ icon, label, note, aside }: RowProps) {
  return (
    <>
      {icon}
      <span className="truncate">{label}</span>
      <span className={`${styles.note} truncate`}>{note}</span>
      <span className={styles.aside}>{aside}</span>
    </>
  );
}
