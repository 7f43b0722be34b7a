import { X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect } from 'react';
import { activePaneId } from '../core/selectors';
import { useView } from '../core/view';
import { IconButton } from './Button';
import styles from './Page.module.css';
import { closePage } from './state';

interface Props {
  title: string;
  /** What the bar holds between the title and the close button. */
  tools?: ReactNode;
  children: ReactNode;
}

function closeOnEscape({ key, defaultPrevented }: KeyboardEvent): void {
  if (key === 'Escape' && !defaultPrevented) closePage();
}

/** The frame of whatever is shown in place of the active workspace. Its one child fills it, and takes the focus. */
export function Page({ title, tools, children }: Props) {
  // A pane that the command line brings forward must not stay behind the page.
  useEffect(() => useView.subscribe((view, before) => activePaneId(view) !== activePaneId(before) && closePage()), []);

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
