// Each terminal has two emulators: one in the keeper (the process that holds the terminals), and one on screen. This
// file has what the two must agree on.

/** Both emulators take these options and the Unicode graphemes addon, or their screens would drift apart. */
export const EMULATOR_OPTIONS = {
  allowProposedApi: true,
  vtExtensions: { kittyKeyboard: true },
} as const;

/** A compressed block of old scrollback rows. It never begins or ends in the middle of a wrapped line. */
export interface Pack {
  /**
   * The terminal's width when the rows were packed. The code that unpacks the rows rewraps them to the current width.
   */
  cols: number;
  /** How many of the pack's rows, counted from its end, are still within the scrollback limit. */
  rows: number;
  /** The output that draws them, deflated, in base64. */
  deflated: string;
}

/** Tells xterm how Windows' pseudo-console redraws at a resize. Without it, rows are lost. */
export interface WindowsPty {
  backend: 'conpty';
  buildNumber: number;
}

/** Replaces a whole terminal: reset it, take this size, and write `data`. */
export interface TerminalSnapshot {
  cols: number;
  rows: number;
  data: string;
  /** The scrollback above what `data` draws, oldest first. */
  older?: Pack[];
  /** How many rows of scrollback the keeper has room for, which may exceed the setting. Older keepers do not say. */
  capacity?: number;
  /** Set when the terminal runs on Windows, wherever it is shown. */
  windowsPty?: WindowsPty;
}

export const SCHEMES = ['dark', 'light'] as const;
export type Scheme = (typeof SCHEMES)[number];

export interface Palette {
  foreground: string;
  background: string;
  cursor: string;
  /** Black, red, green, yellow, blue, magenta, cyan and white, then their bright forms. */
  ansi: string[];
}

/** The window draws with these, and the keeper answers colour queries with them. */
export const PALETTES: Record<Scheme, Palette> = {
  dark: {
    foreground: '#e6e7eb',
    background: '#0e0f12',
    cursor: '#c9cbd3',
    ansi: [
      ...['#24262d', '#f87171', '#4ad489', '#f5b73d', '#7aa7ff', '#c49bff', '#3ccbe0', '#c9cbd3'],
      ...['#7c808c', '#ff9494', '#7ce5ab', '#ffd479', '#a3c2ff', '#d9bdff', '#7fe0ee', '#ffffff'],
    ],
  },
  light: {
    foreground: '#1c1e24',
    background: '#ffffff',
    cursor: '#3d414b',
    ansi: [
      ...['#1c1e24', '#c22126', '#13703a', '#8f5600', '#2456c9', '#7d3bc8', '#066d80', '#b9bcc6'],
      ...['#686d7a', '#d93036', '#178445', '#a36500', '#346be0', '#9350dd', '#087f95', '#eceef2'],
    ],
  },
};
