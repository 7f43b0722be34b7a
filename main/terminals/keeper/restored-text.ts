// Marks saved scrollback as old, so that the last screen of a program that has ended does not look alive.
import type { Scrollback } from '../scrollback-store';
import { PLAIN } from './pen';

/** Faint, and not inverse, which is how agents draw the cursor in their input box. */
const FADED = '\x1b[2;27m';
const STYLE = /\x1b\[[\d;:]*m/g;
/** xterm's DOM renderer does not fade 24-bit colours, so they are dropped. */
const TRUE_COLOR = /;[34]8;2;\d+;\d+;\d+/g;
const DIVIDER = '── Restored output ends here ──';

/** Fades the last screen, and draws a line under it. */
export function markedAsRestored(saved: Scrollback | null): Scrollback | null {
  if (!saved?.text) return saved;
  const lines = saved.text.split('\r\n');
  const screen = lines.splice(-saved.rows).join('\r\n');
  const faded = FADED + screen.replace(STYLE, (style) => style.replace(TRUE_COLOR, '') + FADED);
  return { ...saved, text: [...lines, faded, `${PLAIN}${DIVIDER}`].join('\r\n') };
}
