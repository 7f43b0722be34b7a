import icon from '../../ui/icon.svg';
import { useView } from '../machine/context';
import { useLookup } from '../machine/useLookup';
import { AnswerOffer, useAnswerOffer } from './AnswerOffer';
import styles from './FirstRun.module.css';
import { TaskForm } from './TaskForm';

export function FirstRun() {
  const registersHooks = useView((view) => view.settings.register_hooks);
  const integrations = useLookup('integration.report', {})?.agents ?? [];
  const offer = useAnswerOffer(registersHooks ? integrations : []);
  const hooked = integrations.flatMap(({ registered, label }) => (registered ? label : []));
  return (
    <div className={styles.page}>
      <div className={styles.column}>
        <header className={styles.header}>
          <img src={icon} alt="" width={44} height={44} />
          <div>
            <h1>Welcome to Codemux</h1>
            <p>Say what you want done in a project. Its card shows when the agent needs you.</p>
          </div>
        </header>
        <div className={styles.panel}>
          <TaskForm beforeStart={offer.accept}>
            <AnswerOffer {...offer} />
          </TaskForm>
        </div>
        {(registersHooks || hooked.length > 0) && (
          <p className={styles.hooks}>
            To learn what an agent is doing, Codemux{' '}
            {hooked.length > 0
              ? `has added hooks to the settings of ${new Intl.ListFormat('en-GB').format(hooked)}.`
              : 'adds hooks to your agents’ settings.'}{' '}
            You can remove them in Integrations.
          </p>
        )}
      </div>
    </div>
  );
}
