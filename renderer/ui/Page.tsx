import { X } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { IconButton } from './Button';
import styles from './Page.module.css';
import { closePage } from './state';

interface Props {
  title: string;
  /** What the bar holds between the title and the close button. */
  tools?: ReactNode;
  children: ReactNode;
}

function closeOnEscape({ key, defaultPrevented }: Pick<KeyboardEvent, 'key' | 'defaultPrevented'>): void {
  if (key === 'Escape' && !defaultPrevented) closePage();
}

/**
 * A button that removes itself, such as Reset or Revoke, leaves the focus on the body, where Escape must still work.
 */
function listenOnBody(): () => void {
  const onKeyDown = (event: KeyboardEvent) => event.target === document.body && closeOnEscape(event);
  window.addEventListener('keydown', onKeyDown);
  return () => window.removeEventListener('keydown', onKeyDown);
}

/**
 * The frame of a page, such as Settings, that is shown in place of the active workspace. Its one child fills the frame,
 * and takes the focus.
 */
export function Page({ title, tools, children }: Props) {
  useEffect(listenOnBody, []);

  return (
    <section className={styles.page} aria-label={title} tabIndex={-1} onKeyDown={closeOnEscape}>
      <div className={styles.bar}>
        <h1>{title}</h1>
        <div className={styles.tools}>{tools}</div>
        <IconButton icon={X} label={`Close ${title.toLowerCase()}`} onClick={closePage} />
      </div>
      {children}
    </section>
  );
}
