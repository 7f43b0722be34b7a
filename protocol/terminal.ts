// What the keeper's terminal and the one on screen must agree on.

/** Both emulators take these options and the Unicode graphemes addon, or their screens would drift apart. */
export const EMULATOR_OPTIONS = {
  allowProposedApi: true,
  vtExtensions: { kittyKeyboard: true },
} as const;

/** The window draws with these, and the keeper answers colour queries with them. */
export const TERMINAL_COLORS = {
  foreground: '#e6e7eb',
  background: '#0e0f12',
  cursor: '#c9cbd3',
  /** Black, red, green, yellow, blue, magenta, cyan and white, then their bright forms. */
  ansi: [
    ...['#24262d', '#f87171', '#4ad489', '#f5b73d', '#7aa7ff', '#c49bff', '#3ccbe0', '#c9cbd3'],
    ...['#7c808c', '#ff9494', '#7ce5ab', '#ffd479', '#a3c2ff', '#d9bdff', '#7fe0ee', '#ffffff'],
  ],
};
