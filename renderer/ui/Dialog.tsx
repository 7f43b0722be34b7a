import { Dialog as Radix } from 'radix-ui';
import type { ReactNode } from 'react';
import styles from './Dialog.module.css';
import { closeDialog } from './state';

interface Props {
  title: string;
  description?: string;
  role?: 'dialog' | 'alertdialog';
  /** As wide as the window allows, and never taller. */
  wide?: boolean;
  /** A comfortable width for text, and never taller than the window. */
  reading?: boolean;
  /** Wide enough for a form with two columns, and never taller than the window. */
  form?: boolean;
  children: ReactNode;
}

export function Dialog({ title, description, role = 'dialog', wide, reading, form, children }: Props) {
  return (
    <Radix.Root open onOpenChange={closeDialog}>
      <Radix.Portal>
        <Radix.Overlay className={styles.scrim} data-wide={wide} data-reading={reading} data-form={form}>
          <Radix.Content className={styles.dialog} role={role} {...(!description && { 'aria-describedby': undefined })}>
            <header>
              <Radix.Title className={`${styles.title} truncate`}>{title}</Radix.Title>
              {description && <Radix.Description className={styles.description}>{description}</Radix.Description>}
            </header>
            {children}
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}
