import { type CommandId, shortcutOf } from '../../../protocol/commands';
import { IS_MAC } from '../../ui/platform';
import { useView } from '../machine/context';
import styles from './Shortcut.module.css';
import { displayShortcut } from './shortcuts';

export function Keys({ shortcut, hidden }: { shortcut: string; hidden?: boolean }) {
  return (
    <kbd className={styles.shortcut} aria-hidden={hidden}>
      {displayShortcut(shortcut)}
    </kbd>
  );
}

/** A command's current shortcut, as a hint beside a control. Screen readers skip it unless `spoken` is set. */
export function Shortcut({ command, spoken }: { command: CommandId; spoken?: boolean }) {
  const shortcut = useView(({ settings }) => shortcutOf(command, settings.keys, IS_MAC));
  return shortcut && <Keys shortcut={shortcut} hidden={!spoken} />;
}
