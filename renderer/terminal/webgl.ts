import { WebglAddon } from '@xterm/addon-webgl';
import type { Terminal } from '@xterm/xterm';

/** Chromium allows 16 contexts and then blanks the oldest, so further panes are drawn with the DOM. */
const MAX_CONTEXTS = 12;

const addons = new Map<Terminal, WebglAddon>();

/** Disposing the addon releases its context, and hands drawing back to the DOM. */
export function releaseWebgl(terminal: Terminal): void {
  addons.get(terminal)?.dispose();
  addons.delete(terminal);
}

export function drawWithWebgl(terminal: Terminal): void {
  if (addons.has(terminal) || addons.size >= MAX_CONTEXTS) return;
  try {
    const addon = new WebglAddon();
    addons.set(terminal, addon);
    addon.onContextLoss(() => releaseWebgl(terminal));
    terminal.loadAddon(addon);
  } catch {
    releaseWebgl(terminal);
  }
}
