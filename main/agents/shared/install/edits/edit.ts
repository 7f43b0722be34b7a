/** Codemux's part of one file. The methods map text to text, and a missing file counts as an empty text. */
export interface Edit {
  file: string;
  /** Names the edit, if it is added and removed apart from the hooks, which may be in the same file. */
  part?: string;
  /** Whether the text contains any of Codemux's entries, from any version. */
  isIn(text: string): boolean;
  /** The text with exactly the entries that Codemux needs. */
  add(text: string): string;
  /** The text without Codemux's entries. Null when the file should be deleted. */
  remove(text: string): string | null;
  /** Why changing the text needs --force, as a clause such as `was edited`. */
  protection?(text: string): string | null;
  events?(text: string): string[];
  /** A folder that the agent generates from the file. It is deleted along with the file. */
  cache?: string;
}

export const LINE_END = /\r\n|\r|\n/;

export const lineEndOf = (text: string): string => LINE_END.exec(text)?.[0] ?? '\n';

/** The line break to add before appending a line, if the text does not end in one. */
export const lineBreakAfter = (text: string): string => (/[^\r\n\uFEFF]$/.test(text) ? lineEndOf(text) : '');

/** An error in a settings file, which the user has to fix. */
export class ConfigError extends Error {
  readonly line: number;

  constructor(text: string, offset: number, message: string) {
    super(message);
    this.line = text.slice(0, offset).split(LINE_END).length;
  }
}
