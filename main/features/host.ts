/** What the core needs of the program around it: the desktop app, or `codemux serve`. */
export interface Host {
  mode: 'desktop' | 'serve';
  /** Brings the window forward, or gives the address at which a browser finds one. */
  show(): Promise<string | null>;
  /** The system's dialog, opened in `startIn`. */
  pickFolder(startIn: string): Promise<string | null>;
  /** When the keyboard or the mouse was last used, and whether the screen is locked. Only the desktop app can tell. */
  lastInput?(): { at: number; locked: boolean };
  /** With `end`, the terminals end too. */
  quit(options: { end: boolean }): void;
}
