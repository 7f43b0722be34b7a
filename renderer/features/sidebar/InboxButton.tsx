import { Inbox } from 'lucide-react';
import { useUi } from '../../ui/state';
import { CommandButton } from '../commands/CommandButton';
import { useView } from '../machine/context';
import styles from './InboxButton.module.css';

const MAX_COUNT = 99;

export function InboxButton() {
  const count = useView((view) => view.open_notices);
  const open = useUi((ui) => ui.page === 'inbox');
  return (
    <CommandButton
      command="inbox.open"
      icon={Inbox}
      label={count > 0 ? `Inbox · ${count}` : 'Inbox'}
      className={styles.inbox}
      aria-pressed={open}
      data-count={count > MAX_COUNT ? `${MAX_COUNT}+` : count || undefined}
    />
  );
}
