import { RotateCcw } from 'lucide-react';
import { type KeyboardEvent, useState } from 'react';
import { type Command, nativeKeysOf, shortcutOf } from '../../../protocol/commands';
import { IconButton } from '../../ui/Button';
import form from '../../ui/form.module.css';
import { IS_MAC } from '../../ui/platform';
import { commandsBoundTo, displayShortcut, shortcutPressed } from '../commands/shortcuts';
import { useMachine, useView } from '../machine/context';
import styles from './Settings.module.css';

/** A shortcut needs a modifier or a function key. Any other key is needed for typing in fields and terminals. */
const USABLE = /^(Cmd|Super|Ctrl|Alt)\+|F\d+$/;
const USED_BY_SHELLS = /^(Ctrl|Alt)\+[^+]+$/;
const INSTRUCTIONS = `Include ${IS_MAC ? 'Cmd, ' : ''}Ctrl or Alt. Backspace unbinds, and Escape cancels.`;

export function KeyBinding({ command: { id, label } }: { command: Command }) {
  const machine = useMachine();
  const keys = useView((view) => view.settings.keys);
  const [recording, setRecording] = useState(false);
  const shortcut = shortcutOf(id, keys, IS_MAC);
  const conflicts = [
    ...(shortcut ? commandsBoundTo(shortcut, keys).filter((other) => other.id !== id) : []),
    ...Object.values(nativeKeysOf(IS_MAC)).filter(({ key }) => key === shortcut),
  ];
  const initial = shortcutOf(id, {}, IS_MAC) ?? '';

  function bind(next: string) {
    const { [id]: _previous, ...others } = keys;
    machine.act('settings.update', { keys: next === initial ? others : { ...others, [id]: next } });
    setRecording(false);
  }

  function record(event: KeyboardEvent) {
    const pressed = shortcutPressed(event.nativeEvent);
    if (pressed === 'Tab' || pressed === 'Shift+Tab') return;
    event.preventDefault();
    event.stopPropagation();
    if (event.key === 'Escape') setRecording(false);
    else if (pressed === 'Backspace') bind('');
    else if (pressed && USABLE.test(pressed)) bind(pressed);
  }

  function remark() {
    if (recording) return <p className={form.hint}>{INSTRUCTIONS}</p>;
    if (conflicts.length > 0)
      return <p className={form.problem}>Conflicts with {conflicts.map((conflict) => conflict.label).join(', ')}</p>;
    if (shortcut && USED_BY_SHELLS.test(shortcut))
      return <p className={form.hint}>Shells and agents no longer get this key.</p>;
    return null;
  }

  const shown = shortcut ? displayShortcut(shortcut) : 'None';
  return (
    <li className={styles.binding}>
      <span>{label}</span>
      <div className={styles.remark} aria-live="polite">
        {remark()}
      </div>
      {id in keys && <IconButton icon={RotateCcw} label={`Reset ${label}`} onClick={() => bind(initial)} />}
      <button
        type="button"
        className={styles.keys}
        aria-label={`${label}: ${shown}`}
        data-records-keys={recording || undefined}
        onClick={() => setRecording(true)}
        onKeyDown={recording ? record : undefined}
        onBlur={() => setRecording(false)}
      >
        {recording ? 'Press keys…' : shown}
      </button>
    </li>
  );
}
