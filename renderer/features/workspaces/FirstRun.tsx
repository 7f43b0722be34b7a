import icon from '../../ui/icon.svg';
import { useView } from '../machine/context';
import { AnswerOffer, useAnswerOffer } from './AnswerOffer';
import styles from './FirstRun.module.css';
import { WorkspaceForm } from './WorkspaceForm';

export function FirstRun() {
  const registersHooks = useView((view) => view.settings.register_hooks);
  const offer = useAnswerOffer();
  return (
    <div className={styles.page}>
      <div className={styles.column}>
        <header className={styles.header}>
          <img src={icon} alt="" width={44} height={44} />
          <div>
            <h1>Welcome to Codemux</h1>
            <p>Start an agent in a project. Its card shows when it needs you.</p>
          </div>
        </header>
        <div className={styles.panel}>
          <WorkspaceForm beforeCreating={offer.accept}>
            <AnswerOffer {...offer} />
          </WorkspaceForm>
        </div>
        {registersHooks && (
          <p className={styles.hooks}>
            To learn what an agent is doing, Codemux adds hooks to your agents’ settings and leaves the rest of them as
            they are. To undo that, run <code>codemux hooks uninstall</code>.
          </p>
        )}
      </div>
    </div>
  );
}
