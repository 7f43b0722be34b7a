// Handles input methods (IME). xterm reads composed text back from its textarea on timers, and loses syllables when the
// next key comes before those fire. This file sends the text from the event that commits it, and hides the events from
// xterm.
import type { Terminal } from '@xterm/xterm';
import styles from './Terminal.module.css';

/** The `keyCode` of a key that the input method has taken. */
const INPUT_METHOD_KEY = 229;
const MODIFIERS = ['Shift', 'Control', 'Alt', 'AltGraph', 'Meta', 'CapsLock'];

export function handleComposition(terminal: Terminal, element: HTMLElement): void {
  const { textarea } = terminal;
  if (!textarea) return;
  const preview = document.createElement('span');
  preview.className = `${styles.composition}`;
  textarea.after(preview);

  /** The text that is being composed. Null between compositions. */
  let composing: string | null = null;
  let keyTaken = false;

  // xterm keeps its textarea on the cursor.
  const draw = () => {
    const { left, top, lineHeight } = textarea.style;
    const { fontSize, fontFamily } = terminal.options;
    Object.assign(preview.style, { left, top, lineHeight, fontFamily, fontSize: `${fontSize}px` });
    preview.textContent = composing;
  };

  function commit(text: string): void {
    if (composing !== null && text) terminal.input(text);
    composing = null;
    draw();
  }

  /** Runs ahead of xterm's own listener, which is skipped when `handle` returns true. */
  function intercept<Type extends keyof HTMLElementEventMap>(
    type: Type,
    handle: (event: HTMLElementEventMap[Type]) => boolean,
  ): void {
    element.addEventListener(type, (event) => handle(event) && event.stopPropagation(), true);
  }

  terminal.onRender(() => composing && draw());
  intercept('compositionstart', () => {
    composing = '';
    return true;
  });
  intercept('compositionupdate', ({ data }) => {
    if (composing !== null) composing = data;
    draw();
    return true;
  });
  intercept('compositionend', ({ data }) => {
    commit(data);
    return true;
  });
  intercept('keydown', ({ key, keyCode }) => {
    keyTaken = keyCode === INPUT_METHOD_KEY;
    // A key that the input method passes on, such as Enter, must not overtake the text before it.
    if (composing && !keyTaken && !MODIFIERS.includes(key)) commit(composing);
    return keyTaken;
  });
  // An input method also types without composing: punctuation, and Backspace on a phone.
  intercept('input', (event) => {
    const { inputType, data } = event as InputEvent;
    if (!keyTaken || composing !== null) return false;
    if (inputType === 'insertText' && data) terminal.input(data);
    if (inputType === 'deleteContentBackward') terminal.input('\x7f');
    return true;
  });
}
