import type { Bridge } from '../../protocol/messages';

declare global {
  interface Window {
    codemux?: Bridge;
  }
}

/** What the desktop app's preload script exposes. Undefined in a browser. */
export const BRIDGE = window.codemux;

// These describe the computer with the keyboard, which need not be the one that runs the terminals.
export const IS_MAC = /^(Mac|iP)/.test(navigator.platform);
export const IS_WINDOWS = navigator.platform.startsWith('Win');
