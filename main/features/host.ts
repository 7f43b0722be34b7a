/** What the core needs of the program around it: the desktop app, or `codemux serve`. */
export interface Host {
  mode: 'desktop' | 'serve';
  /** Brings the desktop window forward or, if there is none, returns the address to open in a browser. */
  show(): Promise<string | null>;
  /** Shows the system's dialog for choosing a folder, opened in `startIn`. */
  pickFolder(startIn: string): Promise<string | null>;
  /** When the keyboard or the mouse was last used, and whether the screen is locked. Only the desktop app can tell. */
  lastInput?(): { at: number; locked: boolean };
  /** Quits the app. With `end`, the terminals are ended too. */
  quit(options: { end: boolean }): void;
}
