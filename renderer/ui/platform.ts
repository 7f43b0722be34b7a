// The machine with the keyboard, which in a browser need not be the one with the terminals.
export const IS_MAC = /^(Mac|iP)/.test(navigator.platform);
export const IS_WINDOWS = navigator.platform.startsWith('Win');
