import { Unplug, X } from 'lucide-react';
import type { PhoneView } from '../../../protocol/remote';
import { EmptyState } from '../../ui/EmptyState';
import { ToastList } from '../../ui/ToastList';
import { OrphanedDrafts } from '../../ui/UnsentText';
import { AgentScreen } from './AgentScreen';
import { Home } from './Home';
import { Pair } from './Pair';
import styles from './Phone.module.css';
import { useRoute } from './route';
import { usePhone } from './state';

export function Phone() {
  const code = useRoute((route) => route.code);
  const isPaired = usePhone(({ credentials, revoked }) => credentials !== null && !revoked);
  const view = usePhone((phone) => phone.view);
  if (!isPaired || code) return <Pair key={code} linked={code} />;
  return (
    <>
      <Failure />
      {view && (
        <div className={styles.unsent}>
          <OrphanedDrafts kind="answer" open={view.questions} heading="Not sent: its question closed" />
          <OrphanedDrafts kind="prompt" open={view.agents} heading="Not sent: its agent has gone" />
        </div>
      )}
      {view ? <Screen view={view} /> : <Offline />}
      <ToastList />
    </>
  );
}

function Screen({ view }: { view: PhoneView }) {
  const id = useRoute((route) => route.agent);
  const agent = view.agents.find((each) => each.id === id);
  return agent ? <AgentScreen key={id} agent={agent} questions={view.questions} /> : <Home {...view} />;
}

function Offline() {
  const lost = usePhone((phone) => phone.lost);
  return (
    <main className={styles.fill}>
      <EmptyState role="status" icon={<Unplug />} title={lost ? 'Codemux is out of reach' : 'Connecting…'}>
        {lost && (
          <p>
            Statuses are hidden until the connection is back, and this page keeps trying. The computer may be asleep, or
            Codemux closed.
          </p>
        )}
      </EmptyState>
    </main>
  );
}

function Failure() {
  const failure = usePhone((phone) => phone.failure);
  if (!failure) return null;
  return (
    <div className={styles.failure} role="alert">
      <p>{failure}</p>
      <button type="button" aria-label="Dismiss" onClick={() => usePhone.setState({ failure: null })}>
        <X />
      </button>
    </div>
  );
}
