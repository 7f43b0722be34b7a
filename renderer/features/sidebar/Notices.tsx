import { CircleAlert, Info, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { AppNotice } from '../../../protocol/view';
import { Button, IconButton } from '../../ui/Button';
import { dismissFailure, showHint, useUi } from '../../ui/state';
import { OrphanedDrafts } from '../../ui/UnsentText';
import { askPermission, usePermission } from '../alerts/notifications';
import { useMachine, useView } from '../machine/context';
import styles from './Notices.module.css';

const errorsFirst = (a: AppNotice, b: AppNotice): number => Number(b.level === 'error') - Number(a.level === 'error');

/**
 * Shows the core's notices, and the errors of requests that this window made. These messages are in the sidebar, so
 * that they never cover a terminal.
 */
export function Notices() {
  const machine = useMachine();
  const notices = useView((view) => view.notices);
  const questions = useView((view) => view.questions);
  const failures = useUi((ui) => ui.failures);
  const hint = useUi((ui) => ui.hint);
  return (
    <div className={styles.notices}>
      {hint && <Message level="info" text={hint} onClose={() => showHint(null)} />}
      <OrphanedDrafts kind="answer" open={questions} heading="Not sent: its question closed" />
      <NotificationOffer />
      {failures.map((text) => (
        <Message key={text} level="error" text={text} onClose={() => dismissFailure(text)} />
      ))}
      {notices.toSorted(errorsFirst).map(({ id, level, text }) => (
        <Message key={id} level={level} text={text} onClose={() => machine.act('notice.dismiss', { notice_id: id })} />
      ))}
    </div>
  );
}

/** Offers to turn on the browser's notifications, once an agent is running. */
function NotificationOffer() {
  const permission = usePermission();
  const wanted = useView(
    ({ settings, panes }) => settings.notifications && Object.values(panes).some(({ status }) => status.agent),
  );
  const [declined, setDeclined] = useState(false);
  if (permission !== 'default' || !wanted || declined) return null;
  return (
    <Message level="info" text="This browser can tell you when an agent needs you." onClose={() => setDeclined(true)}>
      <Button onClick={askPermission}>Turn on notifications</Button>
    </Message>
  );
}

function Message({
  level,
  text,
  onClose,
  children,
}: Omit<AppNotice, 'id'> & { onClose(): void; children?: ReactNode }) {
  const failed = level === 'error';
  return (
    <div className={styles.message} data-testid="notice" data-level={level} role={failed ? 'alert' : 'status'}>
      {failed ? <CircleAlert /> : <Info />}
      <div className={styles.words}>
        <p>{text}</p>
        {children}
      </div>
      <IconButton icon={X} label="Close notice" onClick={onClose} />
    </div>
  );
}
