// A select for long or open-ended lists: a button that shows the value, and opens a list with a search field.
import { Command } from 'cmdk';
import { Check } from 'lucide-react';
import { Popover } from 'radix-ui';
import { useState } from 'react';
import form from './form.module.css';
import styles from './SearchSelect.module.css';

/** Only this many options are drawn. Typing finds the rest. */
const MAX_SHOWN = 50;

export interface Option {
  value: string;
  /** Shown in place of the value. */
  label?: string;
  /** Secondary text at the end of the row. */
  note?: string;
  disabled?: boolean;
}

interface Props {
  label: string;
  value: string;
  /** Shown while the value is empty. */
  placeholder: string;
  /** Undefined until the options are known. */
  options: Option[] | undefined;
  /** Whatever is typed can be chosen too. */
  acceptsAny?: boolean;
  onChange(value: string): void;
}

export function SearchSelect({ label, value, placeholder, onChange, ...list }: Props) {
  const [open, setOpen] = useState(false);
  const shown = value || placeholder;

  function choose(chosen: string) {
    onChange(chosen);
    setOpen(false);
  }

  return (
    <Popover.Root modal open={open} onOpenChange={setOpen}>
      <Popover.Trigger
        className={`${form.input} ${form.select} truncate`}
        aria-label={`${label}: ${shown}`}
        title={shown}
      >
        {shown}
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content className={styles.popup} aria-label={label} align="start" sideOffset={4} collisionPadding={8}>
          <List {...list} label={label} value={value} onChange={choose} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

/** The options that contain every word of the query, in their given order, but with an exact match first. */
function matching(options: Option[], query: string): Option[] {
  const words = query.toLowerCase().split(/\s+/);
  return options
    .filter(({ value, label = value }) => words.every((word) => label.toLowerCase().includes(word)))
    .sort((a, b) => Number(b.value === query) - Number(a.value === query));
}

function List({ label, value, options, acceptsAny, onChange }: Omit<Props, 'placeholder'>) {
  const [typed, setTyped] = useState('');
  const query = typed.trim();
  const found = matching(options ?? [], query);
  const isNew = acceptsAny && query !== '' && found[0]?.value !== query;
  const rows = [...found.slice(0, MAX_SHOWN), ...(isNew ? [{ value: query, note: 'as typed' }] : [])];
  return (
    <Command className={styles.command} label={`Search: ${label}`} shouldFilter={false} vimBindings={false} loop>
      <Command.Input
        placeholder={acceptsAny ? 'Search, or type a name…' : 'Search…'}
        maxLength={200}
        value={typed}
        onValueChange={setTyped}
      />
      <Command.List className={styles.list} label={label} hidden={rows.length === 0}>
        {rows.map((row: Option) => (
          // The prefix lets the empty value be chosen: cmdk reads an empty one as none.
          <Command.Item
            key={row.value}
            className={styles.row}
            value={`=${row.value}`}
            disabled={row.disabled}
            onSelect={() => onChange(row.value)}
          >
            <span className="truncate">{row.label ?? row.value}</span>
            {row.value === value && <Check />}
            <span className={styles.note}>{row.note}</span>
          </Command.Item>
        ))}
      </Command.List>
      <p className={styles.status} role="status">
        {rows.length === 0 && (options ? 'Nothing matches.' : 'Loading…')}
        {found.length > MAX_SHOWN && `${MAX_SHOWN} of ${found.length.toLocaleString('en')}. Type to find the others.`}
      </p>
    </Command>
  );
}
