// Tracks whether the user has typed something and not entered it, for programs whose input box Codemux cannot read.
import { keyNamesIn } from '../evidence/keys';

/** A paste, or an arrow key that recalls a line. */
const OTHER_TEXT = /\x1b\[200~.*?(?:\x1b\[201~|$)|\x1b[[O][AB]/gs;
const ADDING_KEYS = ['text', 'digit', 'C-p', 'C-r', 'C-y'];
const CLEARING_KEYS = ['Enter', 'C-c', 'C-u'];

export class TypedLine {
  /**
   * The foreground process when the text was typed, or null if there is no text. Keys that were typed into `less`, say,
   * are not a draft at the shell's prompt.
   */
  private typedInto: number | undefined | null = null;

  /** Records the user's keystrokes. At a dialog, keys choose an answer and leave no text. */
  note(data: string, foregroundPid: number | undefined, atDialog: boolean): void {
    for (const key of keyNamesIn(data.replace(OTHER_TEXT, 'x'))) {
      if (CLEARING_KEYS.includes(key)) this.typedInto = null;
      else if (ADDING_KEYS.includes(key) && !atDialog) this.typedInto = foregroundPid;
    }
  }

  hasText(foregroundPid: number | undefined): boolean {
    return this.typedInto === foregroundPid;
  }
}
