// The menu of a page's `<select>`. The browser draws its own outside the page's picture.
import { Check } from 'lucide-react';
import { Select } from 'radix-ui';
import { type CSSProperties, Fragment } from 'react';
import type { PageReport } from '../../../protocol/browser-view';
import { focusActivePane } from '../navigation/visible-panes';
import styles from './PageView.module.css';

export type SelectReport = Extract<PageReport, { type: 'select' }>;

interface Props {
  select: SelectReport;
  /** Where the `<select>` is in the picture. */
  place: CSSProperties;
  onChoose(index: number): void;
  onClose(): void;
}

export function SelectMenu({ select: { options, selected }, place, onChoose, onClose }: Props) {
  function returnToPage(event: Event): void {
    event.preventDefault();
    focusActivePane();
  }

  return (
    <Select.Root open value={`${selected}`} onValueChange={(index) => onChoose(Number(index))} onOpenChange={onClose}>
      <Select.Trigger asChild>
        <span className={styles.anchor} style={place} />
      </Select.Trigger>
      <Select.Portal>
        <Select.Content
          className={styles.menu}
          aria-label="Options"
          position="popper"
          sideOffset={2}
          collisionPadding={8}
          onCloseAutoFocus={returnToPage}
        >
          <Select.Viewport>
            {options.map(({ index, label, group, disabled }, at) => (
              <Fragment key={index}>
                {group && group !== options[at - 1]?.group && <div className={`${styles.group} truncate`}>{group}</div>}
                <Select.Item className={styles.option} value={`${index}`} textValue={label} disabled={disabled}>
                  <Select.ItemText asChild>
                    <span className="truncate">{label}</span>
                  </Select.ItemText>
                  {index === selected && <Check />}
                </Select.Item>
              </Fragment>
            ))}
          </Select.Viewport>
        </Select.Content>
      </Select.Portal>
    </Select.Root>
  );
}
