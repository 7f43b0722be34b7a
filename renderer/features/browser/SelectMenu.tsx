// The menu of a page's `<select>`. The browser draws its own outside the page's picture. This one is a native list box,
// which opens quickly with thousands of options, and finds one as its label is typed.
import { Popover } from 'radix-ui';
import type { CSSProperties, KeyboardEvent, MouseEvent } from 'react';
import type { PageReport } from '../../../protocol/browser-view';
import { focusActivePane } from '../navigation/visible-panes';
import styles from './PageView.module.css';

export type SelectReport = Extract<PageReport, { type: 'select' }>;
type Options = SelectReport['options'];

const MAX_ROWS = 14;

interface Props {
  select: SelectReport;
  /** Where the `<select>` is in the picture. */
  place: CSSProperties;
  onChoose(index: number): void;
  onClose(): void;
}

/** Splits the options wherever their group changes. */
function groupsOf(options: Options): { label: string; options: Options }[] {
  const starts = options.flatMap(({ group }, at) => (group === options[at - 1]?.group ? [] : { group, at }));
  return starts.map(({ group, at }, nth) => ({ label: group, options: options.slice(at, starts[nth + 1]?.at) }));
}

const optionOf = ({ index, label, disabled }: Options[number]) => (
  <option key={index} value={index} disabled={disabled}>
    {label}
  </option>
);

export function SelectMenu({ select: { options, selected }, place, onChoose, onClose }: Props) {
  const groups = groupsOf(options);
  const rows = options.length + groups.filter(({ label }) => label).length;

  function choose({ value }: HTMLSelectElement | HTMLOptionElement): void {
    if (value) onChoose(Number(value));
    onClose();
  }
  function onClick({ target }: MouseEvent): void {
    if (target instanceof HTMLOptionElement && !target.disabled) choose(target);
  }
  function onKeyDown(event: KeyboardEvent<HTMLSelectElement>): void {
    if (event.key !== 'Enter' && event.key !== 'Tab') return;
    event.preventDefault();
    choose(event.currentTarget);
  }
  function returnToPage(event: Event): void {
    event.preventDefault();
    focusActivePane();
  }

  return (
    <Popover.Root open modal onOpenChange={onClose}>
      <Popover.Anchor className={styles.anchor} style={place} />
      <Popover.Portal>
        <Popover.Content
          className={styles.menu}
          aria-label="Menu of the page"
          align="start"
          sideOffset={2}
          collisionPadding={8}
          onCloseAutoFocus={returnToPage}
        >
          <select
            aria-label="Options"
            // With a size of 1 it would be a drop-down.
            size={Math.max(2, Math.min(rows, MAX_ROWS))}
            defaultValue={selected}
            onClick={onClick}
            onKeyDown={onKeyDown}
          >
            {groups.map(({ label, options: own }) =>
              label ? (
                <optgroup key={own[0]?.index} label={label}>
                  {own.map(optionOf)}
                </optgroup>
              ) : (
                own.map(optionOf)
              ),
            )}
          </select>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
