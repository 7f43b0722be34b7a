import { Hourglass, RotateCw, X } from 'lucide-react';
import { useState } from 'react';
import type { UsageLimit } from '../../../protocol/usage-limit';
import type { PaneView } from '../../../protocol/view';
import { Button, IconButton } from '../../ui/Button';
import { StatusMark } from '../../ui/status/StatusMark';
import { useLimitLine } from '../limits/useLimitLine';
import { useMachine } from '../machine/context';
import { focusActivePane } from '../navigation/visible-panes';
import styles from './PaneBars.module.css';

/** What the user can do about a failed turn. A chat has its Retry button in the transcript. */
export function FailureBar({ pane }: { pane: PaneView }) {
  const { limit } = pane.status;
  const canRetry = pane.kind === 'terminal' && pane.can_retry;
  if (limit) return <LimitBar pane={pane} limit={limit} canRetry={canRetry} />;
  return canRetry && <RetryBar paneId={pane.id} />;
}

function RetryButton({ paneId }: { paneId: string }) {
  const machine = useMachine();
  const [isSending, setSending] = useState(false);
  async function retry() {
    setSending(true);
    focusActivePane();
    await machine.act('pane.retry', { target: paneId });
    setSending(false);
  }
  return (
    <Button disabled={isSending} onClick={retry}>
      <RotateCw /> Retry
    </Button>
  );
}

function RetryBar({ paneId }: { paneId: string }) {
  const [isClosed, setClosed] = useState(false);
  if (isClosed) return null;
  function close() {
    setClosed(true);
    focusActivePane();
  }
  return (
    <div className={styles.bar} data-testid="failure-bar">
      <StatusMark status={{ status: 'error' }} />
      <p className={styles.sentence}>The last turn failed.</p>
      <RetryButton paneId={paneId} />
      <IconButton icon={X} label="Close this bar" onClick={close} />
    </div>
  );
}

function LimitBar({ pane, limit, canRetry }: { pane: PaneView; limit: UsageLimit; canRetry: boolean }) {
  const machine = useMachine();
  const line = useLimitLine(limit);
  const isChosen = limit.continued_by === 'codemux';
  const hasAgent = canRetry || limit.continued_by === 'agent' || pane.kind === 'chat';
  const canChoose = hasAgent && limit.resets_at !== null && !limit.has_reset;
  const plan = isChosen
    ? 'Codemux will continue at the reset.'
    : limit.continued_by && `${pane.status.agent} will continue by itself.`;
  async function toggle() {
    await machine.act('pane.continue_at_reset', { target: pane.id, cancel: isChosen });
    focusActivePane();
  }
  return (
    <div className={styles.bar} role="status" data-testid="limit-bar">
      <Hourglass />
      <p className={styles.sentence}>
        {line} {plan && <span className={styles.plan}>{plan}</span>}
      </p>
      {canRetry && !isChosen && <RetryButton paneId={pane.id} />}
      {(isChosen || canChoose) && (
        <Button variant={limit.continued_by ? undefined : 'primary'} onClick={toggle}>
          {isChosen ? 'Cancel' : 'Continue at reset'}
        </Button>
      )}
    </div>
  );
}
