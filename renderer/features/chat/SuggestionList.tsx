import { Popover } from 'radix-ui';
import type { ReactNode } from 'react';
import { asDetail } from '../../../protocol/text';
import styles from './SuggestionList.module.css';
import type { Suggestions } from './useSuggestions';

const prevent = (event: { preventDefault(): void }) => event.preventDefault();
const reveal = (row: HTMLElement | null) => row?.scrollIntoView({ block: 'nearest' });

/** The attributes that tell a screen reader, in the text field, of the list with this id. */
export const fieldAttributes = (id: string, { rows, selected }: Suggestions) =>
  rows.length > 0 && { 'aria-controls': id, 'aria-activedescendant': `${id}-${selected}` };

interface Props {
  id: string;
  suggestions: Suggestions;
  /** The composer, above which the list opens. The focus stays in its text field. */
  children: ReactNode;
}

export function SuggestionList({ id, suggestions, children }: Props) {
  const { name, rows, note, selected, select, complete, dismiss } = suggestions;
  return (
    <Popover.Root open={rows.length > 0 || !!note}>
      <Popover.Anchor asChild>{children}</Popover.Anchor>
      <Popover.Portal container={document.querySelector('main')}>
        <Popover.Content
          id={id}
          className={styles.list}
          role={note ? 'status' : 'listbox'}
          aria-label={name}
          side="top"
          sideOffset={4}
          collisionPadding={8}
          onOpenAutoFocus={prevent}
          onCloseAutoFocus={prevent}
          onMouseDown={prevent}
          onEscapeKeyDown={(event) => {
            // This Esc must not also interrupt the turn.
            event.preventDefault();
            dismiss();
          }}
        >
          {note && <p className={styles.note}>{note}</p>}
          {rows.map((row, index) => (
            // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the text field has the keys.
            <div
              key={row.text}
              id={`${id}-${index}`}
              ref={index === selected ? reveal : undefined}
              className={styles.row}
              role="option"
              aria-selected={index === selected}
              onPointerMove={() => index !== selected && select(index)}
              onClick={() => complete(row)}
            >
              <span className={`${styles.label} truncate`}>{asDetail(row.label)}</span>
              {row.hint && <span className={`${styles.hint} truncate`}>{row.hint}</span>}
              <span className={`${styles.description} truncate`}>{asDetail(row.description)}</span>
            </div>
          ))}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
