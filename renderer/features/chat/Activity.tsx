// The lists of subagents and tasks, which are shown above the composer while an agent works.
import { Check, Circle, CircleDot } from 'lucide-react';
import { useState } from 'react';
import type { Subagent, Todo } from '../../../protocol/chat';
import { asDetail } from '../../../protocol/text';
import { Button } from '../../ui/Button';
import { Spinner } from '../../ui/Spinner';
import { Elapsed } from '../../ui/status/Elapsed';
import { counted } from '../../ui/text';
import styles from './ComposerBar.module.css';

export function Subagents({ subagents }: { subagents: Subagent[] }) {
  const [listed, setListed] = useState(false);
  return (
    <div className={styles.bar} data-testid="activity-bar">
      <div className={styles.line}>
        <Spinner />
        <span className={`${styles.lead} truncate`}>{counted(subagents.length, 'subagent')} running</span>
        <span className={`${styles.aside} truncate`}>
          {!listed && subagents.map(({ description }) => asDetail(description)).join(' · ')}
        </span>
        <Button variant="quiet" aria-expanded={listed} onClick={() => setListed(!listed)}>
          {listed ? 'Hide' : 'Show all'}
        </Button>
      </div>
      {listed && (
        <ul aria-label="Subagents">
          {subagents.map(({ id, description, since }) => (
            <li key={id} className={styles.subagent}>
              <span className={styles.words}>{asDetail(description)}</span>
              <Elapsed since={since} />
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

const TODO_STATES = {
  pending: { Icon: Circle, label: 'To do' },
  active: { Icon: CircleDot, label: 'In progress' },
  done: { Icon: Check, label: 'Done' },
};

export function Tasks({ todos }: { todos: Todo[] }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it may scroll.
    <ul className={styles.tasks} aria-label="Tasks" tabIndex={0}>
      {todos.map(({ text, state }, index) => {
        const { Icon, label } = TODO_STATES[state];
        return (
          <li key={index} className={styles.task} data-state={state}>
            <Icon role="img" aria-label={label} />
            <span className={styles.words}>{asDetail(text)}</span>
          </li>
        );
      })}
    </ul>
  );
}
