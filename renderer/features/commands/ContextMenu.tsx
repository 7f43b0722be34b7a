import { ContextMenu as Radix } from 'radix-ui';
import { type ReactElement, useRef } from 'react';
import type { CommandId } from '../../../protocol/commands';
import { focusActivePane } from '../navigation/visible-panes';
import styles from './ContextMenu.module.css';
import { Shortcut } from './Shortcut';

export interface MenuItem {
  label: string;
  /** The command whose shortcut is shown beside the label. */
  command?: CommandId;
  disabled?: boolean;
  run(): void;
}

/** Groups are drawn with a line between them. */
export function ContextMenu({ groups, children }: { groups: MenuItem[][]; children: ReactElement }) {
  const chosen = useRef<MenuItem>(null);
  /** The button that had the focus when the keyboard opened the menu. The focus returns to it afterwards. */
  const opener = useRef<HTMLElement>(null);

  function noteOpener(open: boolean) {
    if (open) opener.current = document.querySelector('button:focus-visible');
  }

  // An open menu traps the focus, so an item that opens a field or a dialog has to wait for it to close.
  function runChosen(event: Event) {
    event.preventDefault();
    if (opener.current?.isConnected) opener.current.focus();
    else focusActivePane();
    chosen.current?.run();
    chosen.current = null;
  }

  return (
    <Radix.Root onOpenChange={noteOpener}>
      <Radix.Trigger asChild>{children}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content className={styles.menu} collisionPadding={8} onCloseAutoFocus={runChosen}>
          {groups.map((items) => (
            <Radix.Group key={items[0]?.label} className={styles.group}>
              {items.map((item) => (
                <Radix.Item
                  key={item.label}
                  className={styles.item}
                  disabled={item.disabled}
                  onSelect={() => {
                    chosen.current = item;
                  }}
                >
                  {item.label}
                  {item.command && <Shortcut command={item.command} />}
                </Radix.Item>
              ))}
            </Radix.Group>
          ))}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
