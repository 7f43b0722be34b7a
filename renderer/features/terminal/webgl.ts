import { WebglAddon } from '@xterm/addon-webgl';
import type { Terminal } from '@xterm/xterm';
import type { Settings } from '../../../protocol/settings';

/**
 * The most terminals that are drawn with WebGL. Chromium allows 16 contexts and then blanks the oldest, so further
 * panes are drawn with the DOM.
 */
const MAX_CONTEXTS = 12;

/**
 * WebGL stretches box drawing and blocks to fill a cell. The DOM takes them from the font, so there they join up only
 * at the font's own line height.
 */
const WEBGL_LINE_HEIGHT = 1.1;

const addons = new Map<Terminal, WebglAddon>();

let hasGpu: boolean | undefined;

function probeGpu(): boolean {
  const context = document.createElement('canvas').getContext('webgl2', { failIfMajorPerformanceCaveat: true });
  const debug = context?.getExtension('WEBGL_debug_renderer_info');
  const renderer = debug ? String(context?.getParameter(debug.UNMASKED_RENDERER_WEBGL)) : '';
  context?.getExtension('WEBGL_lose_context')?.loseContext();
  return context !== null && !/swiftshader|llvmpipe|software/i.test(renderer);
}

/** Without a GPU, as in a virtual machine, WebGL is slower than the DOM and stalls the whole window. */
export function wantsWebgl(drawing: Settings['drawing']): boolean {
  if (drawing !== 'auto') return drawing === 'webgl';
  hasGpu ??= probeGpu();
  return hasGpu;
}

/** Disposing the addon releases its context, and hands drawing back to the DOM. */
export function releaseWebgl(terminal: Terminal): void {
  addons.get(terminal)?.dispose();
  addons.delete(terminal);
  terminal.options = { letterSpacing: 0, lineHeight: 1 };
}

/** WebGL rounds a cell's width down to whole device pixels, which crowds the letters. This rounds it to the nearest. */
function roundCellWidth({ options }: Terminal): void {
  const context = new OffscreenCanvas(1, 1).getContext('2d');
  if (!context) return;
  context.font = `${options.fontSize}px ${options.fontFamily}`;
  options.letterSpacing = Math.round((context.measureText('W').width * devicePixelRatio) % 1);
}

/** Draws the terminal with WebGL. Call this again when the font changes. */
export function drawWithWebgl(terminal: Terminal): void {
  try {
    if (!addons.has(terminal)) {
      if (addons.size >= MAX_CONTEXTS) return;
      const addon = new WebglAddon();
      addons.set(terminal, addon);
      addon.onContextLoss(() => releaseWebgl(terminal));
      terminal.loadAddon(addon);
    }
    terminal.options.lineHeight = WEBGL_LINE_HEIGHT;
    roundCellWidth(terminal);
  } catch {
    releaseWebgl(terminal);
  }
}
