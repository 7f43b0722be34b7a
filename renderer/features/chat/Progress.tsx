import type { ChatState } from '../../../protocol/chat';
import type { PaneStatus } from '../../../protocol/status';
import { asDetail } from '../../../protocol/text';
import { Spinner } from '../../ui/Spinner';
import { Elapsed } from '../../ui/status/Elapsed';
import styles from './Chat.module.css';

/**
 * Shows under the last item that the agent is working, so that a model that is silent for a while does not look stuck.
 */
export function Progress({ state: { busy, retrying }, status }: { state: ChatState; status: PaneStatus }) {
  if (!busy || status.status !== 'working') return null;
  return (
    <p className={styles.progress}>
      <Spinner />
      <span>
        {retrying ? `Trying again: ${asDetail(retrying)}` : 'Working'} · <Elapsed since={status.since} />
      </span>
    </p>
  );
}
