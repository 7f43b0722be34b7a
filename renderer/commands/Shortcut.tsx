import { type CommandId, shortcutOf } from '../../protocol/commands';
import { useView } from '../core/view';
import { IS_MAC } from '../ui/platform';
import styles from './Shortcut.module.css';
import { displayShortcut } from './shortcuts';

/** A command's current key, as a hint beside a control. It is no part of the control's name. */
export function Shortcut({ command }: { command: CommandId }) {
  const shortcut = useView(({ settings }) => shortcutOf(command, settings.keys, IS_MAC));
  if (!shortcut) return null;
  return (
    <kbd className={styles.shortcut} aria-hidden>
      {displayShortcut(shortcut)}
    </kbd>
  );
}
