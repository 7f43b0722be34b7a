// Repeats the limits in the settings' schema, because importing that would bundle its validator into the window.
export const FONT_SIZE = { min: 6, max: 48, initial: 13 };
export const SCROLLBACK = { min: 0, max: 200_000 };
