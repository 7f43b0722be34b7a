import { Bell, ChevronDown, ChevronUp, CircleAlert, Info, X } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import type { AppNotice } from '../../../protocol/view';
import { IconButton } from '../../ui/Button';
import { dismissFailure, showHint, useUi } from '../../ui/state';
import { counted } from '../../ui/text';
import { OrphanedDrafts } from '../../ui/UnsentText';
import { askPermission, usePermission } from '../alerts/notifications';
import { useMachine, useView } from '../machine/context';
import { fontProblem } from '../terminal/appearance';
import styles from './Notices.module.css';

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
  const show = ({ id, level, text }: AppNotice) => (
    <Message key={id} level={level} text={text} onClose={() => machine.act('notice.dismiss', { notice_id: id })} />
  );
  return (
    <div className={styles.notices}>
      {hint && <Message level="info" text={hint} onClose={() => showHint(null)} />}
      <OrphanedDrafts kind="answer" open={questions} heading="Not sent: its question closed" />
      <NotificationOffer />
      <FontProblem />
      {failures.map((text) => (
        <Message key={text} level="error" text={text} onClose={() => dismissFailure(text)} />
      ))}
      {notices.filter(({ level }) => level === 'error').map(show)}
      <Information notices={notices.filter(({ level }) => level === 'info')} show={show} />
    </div>
  );
}

interface InformationProps {
  notices: AppNotice[];
  show(notice: AppNotice): ReactNode;
}

/** Notices that only inform share one line until the user opens it, so that they take no room from the cards. */
function Information({ notices, show }: InformationProps) {
  const machine = useMachine();
  const [open, setOpen] = useState(false);
  const latest = notices.at(-1);
  if (!latest) return null;
  function dismissAll() {
    for (const { id } of notices) machine.act('notice.dismiss', { notice_id: id });
  }
  return (
    <>
      <div className={styles.summary} data-testid="notice-summary" role="status">
        <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
          <Info />
          <span className="truncate">{open ? counted(notices.length, 'notice') : latest.text}</span>
          {!open && notices.length > 1 && <span>+{notices.length - 1}</span>}
          {open ? <ChevronDown /> : <ChevronUp />}
        </button>
        <IconButton icon={X} label="Close these notices" onClick={dismissAll} />
      </div>
      {open && notices.map(show)}
    </>
  );
}

/** The font may have been set in the settings' file, or on another computer. */
function FontProblem() {
  const font = useView(({ settings }) => settings.font_family);
  const problem = useMemo(() => fontProblem(font), [font]);
  const [dismissed, setDismissed] = useState('');
  if (!problem || problem === dismissed) return null;
  return <Message level="error" text={problem} onClose={() => setDismissed(problem)} />;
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
    <div className={styles.summary}>
      <button type="button" title="This browser can tell you when an agent needs you." onClick={askPermission}>
        <Bell />
        <span className="truncate">Turn on notifications</span>
      </button>
      <IconButton icon={X} label="Not now" onClick={() => setDeclined(true)} />
    </div>
  );
}

function Message({ level, text, onClose }: Omit<AppNotice, 'id'> & { onClose(): void }) {
  const failed = level === 'error';
  return (
    <div className={styles.message} data-testid="notice" data-level={level} role={failed ? 'alert' : 'status'}>
      {failed ? <CircleAlert /> : <Info />}
      <p className={styles.words}>{text}</p>
      <IconButton icon={X} label="Close notice" onClick={onClose} />
    </div>
  );
}
