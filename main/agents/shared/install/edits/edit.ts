/** What Codemux keeps in one file. Text in, text out; a missing file is an empty text. */
export interface Edit {
  file: string;
  /** Whether the text holds anything of Codemux's, of whatever version. */
  isIn(text: string): boolean;
  /** The text with exactly what Codemux needs in it. */
  add(text: string): string;
  /** The text with nothing of Codemux's in it; null when the file should go. */
  remove(text: string): string | null;
  /** Why the text is changed only by force, as a clause such as `was edited`. */
  protection?(text: string): string | null;
  events?(text: string): string[];
  /** A folder that the agent derives from the file, and that goes with it. */
  cache?: string;
}

export const LINE_END = /\r\n|\r|\n/;

export const lineEndOf = (text: string): string => LINE_END.exec(text)?.[0] ?? '\n';

/** What has to come before a new line at the end of the text. */
export const lineBreakAfter = (text: string): string => (/[^\r\n\uFEFF]$/.test(text) ? lineEndOf(text) : '');

/** Something in a file that the user has to mend. */
export class TextFault extends Error {
  readonly line: number;

  constructor(text: string, offset: number, message: string) {
    super(message);
    this.line = text.slice(0, offset).split(LINE_END).length;
  }
}
