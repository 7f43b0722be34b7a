import { CircleAlert, Info, X } from 'lucide-react';
import type { Notice } from '../../protocol/view';
import { act } from '../core/connection';
import { useView } from '../core/view';
import { IconButton } from '../ui/Button';
import { dismissFailure, useUi } from '../ui/state';
import styles from './Notices.module.css';

/** The core's notices and this window's failed calls. They sit in the sidebar, where they cover no terminal. */
export function Notices() {
  const notices = useView((view) => view.notices);
  const failures = useUi((ui) => ui.failures);
  return (
    <div className={styles.notices}>
      {failures.map((text) => (
        <Message key={text} level="error" text={text} onClose={() => dismissFailure(text)} />
      ))}
      {notices.map(({ id, level, text }) => (
        <Message key={id} level={level} text={text} onClose={() => act('notice.dismiss', { notice_id: id })} />
      ))}
    </div>
  );
}

function Message({ level, text, onClose }: Omit<Notice, 'id'> & { onClose(): void }) {
  const failed = level === 'error';
  return (
    <div className={styles.message} data-testid="notice" data-level={level} role={failed ? 'alert' : 'status'}>
      {failed ? <CircleAlert /> : <Info />}
      <p>{text}</p>
      <IconButton icon={X} label="Close notice" onClick={onClose} />
    </div>
  );
}
