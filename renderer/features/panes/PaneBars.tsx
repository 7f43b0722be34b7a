import { History, Info, PowerOff, Unplug, X } from 'lucide-react';
import type { PaneView } from '../../../protocol/view';
import { Button, IconButton } from '../../ui/Button';
import { Elapsed } from '../../ui/status/Elapsed';
import { StatusMark } from '../../ui/status/StatusMark';
import { Sentence } from '../integrations/Sentence';
import { useMachine } from '../machine/context';
import { focusActivePane } from '../navigation/visible-panes';
import { FailureBar } from './FailureBar';
import { FirstPromptBar } from './FirstPromptBar';
import { HooksBar } from './HooksBar';
import styles from './PaneBars.module.css';
import { QuestionBar } from './QuestionBar';
import { SetupBar } from './SetupBar';

/**
 * Matches the program's folder in a resume command. The folder is hidden to make room for the options, and the tooltip
 * has the whole command.
 */
const PROGRAM_FOLDER = /^\/\S*\//;

/** A pane's message bars. They sit under its terminal and never cover it. */
export function PaneBars({ pane }: { pane: PaneView }) {
  const { id: target, status, note } = pane;
  const { ended, resume } = pane.kind === 'terminal' ? pane : {};
  const machine = useMachine();
  // Failed outranks Monitoring, but the monitored command keeps running and can still be stopped.
  const watched = status.status === 'monitoring' || status.status === 'error' ? status.monitoring : null;
  const needsConsent = !!resume?.omitted.length;

  // Each button removes its own bar, so the focus is moved to the pane afterwards.
  async function press(method: 'pane.dismiss_note' | 'pane.restart' | 'pane.resume' | 'monitor.stop_all', extra = {}) {
    await machine.act(method, { target, ...extra });
    focusActivePane();
  }

  return (
    <>
      <QuestionBar paneId={target} />
      <HooksBar paneId={target} />
      <FirstPromptBar pane={pane} />
      {status.stall && (
        <div className={styles.warning} role="status" data-testid="stall-bar">
          <Unplug />
          <p className={styles.sentence}>
            <Sentence text={status.stall} /> <span className={styles.aside}>This pane returns when it answers.</span>
          </p>
        </div>
      )}
      {note && (
        <div className={styles.bar} role="status">
          <Info />
          <p className={styles.sentence}>{note}</p>
          <IconButton icon={X} label="Close note" onClick={() => press('pane.dismiss_note')} />
        </div>
      )}
      {ended && (
        <div className={styles.bar} role="status">
          <PowerOff />
          <p className={styles.sentence}>
            {ended} <span className={styles.aside}>Press Enter for a new shell.</span>
          </p>
          <Button onClick={() => press('pane.restart')}>Restart</Button>
        </div>
      )}
      {resume && (
        <div className={needsConsent ? styles.warning : styles.bar} role="status">
          <History />
          <div className={styles.resume}>
            <p className="truncate" title={resume.command}>
              Continue the {resume.agent} session <code>{resume.command.replace(PROGRAM_FOLDER, '')}</code>
            </p>
            {needsConsent && (
              <p className={styles.aside}>
                It may have more access than before. Resume cannot repeat {resume.omitted.join(', ')}.
              </p>
            )}
          </div>
          <Button
            variant={needsConsent ? undefined : 'primary'}
            onClick={() => press('pane.resume', { force: needsConsent })}
          >
            {needsConsent ? 'Resume anyway' : 'Resume'}
          </Button>
          <IconButton icon={X} label="Decline" onClick={() => press('pane.resume', { decline: true })} />
        </div>
      )}
      <FailureBar pane={pane} />
      <SetupBar paneId={target} />
      {watched && (
        <div className={styles.monitoring} data-testid="monitoring-bar">
          <StatusMark status={{ status: 'monitoring' }} labelled />
          <p className={`${styles.sentence} truncate`} title={watched.reason}>
            {watched.reason}
          </p>
          <span className={styles.elapsed}>
            <Elapsed since={watched.since} />
          </span>
          <Button onClick={() => press('monitor.stop_all')}>Stop</Button>
        </div>
      )}
    </>
  );
}
