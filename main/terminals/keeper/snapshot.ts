// Serializes a terminal's whole state into output that recreates it in a new terminal. The output contains no queries.
import type { IBuffer } from '@xterm/headless';
import type { BufferState, Cell, Charset, Emulator } from './emulator';
import { backgroundOf, linkOf, PLAIN, styleOf } from './pen';
import { serializeRows } from './rows';

const DEFAULT_TAB_WIDTH = 8;
const MOUSE_TRACKING = { none: 0, x10: 9, vt200: 1000, drag: 1002, any: 1003 };
const MOUSE_ENCODING = { DEFAULT: 0, SGR: 1006, SGR_PIXELS: 1016 };
const BLINKING_CURSOR = { block: 1, underline: 3, bar: 5 };
const INVOKE_CHARSET = ['\x0f', '\x0e', '\x1bn', '\x1bo'];

const moveTo = (x: number, y: number) => `\x1b[${y + 1};${x + 1}H`;
const mode = (name: string, on: boolean | undefined) => `\x1b[${name}${on ? 'h' : 'l'}`;

/** Of the character sets, only line drawing is still in use. */
function charsets(sets: Charset[], level: number): string {
  const designations = [...'()*+'].map((slot, index) => `\x1b${slot}${sets[index]?.q === '─' ? '0' : 'B'}`);
  return designations.join('') + INVOKE_CHARSET[level];
}

const DRAWING_STATE = `${mode('?6', false)}${mode('?7', true)}${PLAIN}${charsets([], 0)}`;

function tabStops({ cols }: Emulator, { tabs }: BufferState): string {
  const columns = Array.from({ length: cols - 1 }, (_, index) => index + 1);
  if (columns.every((x) => Boolean(tabs[x]) === (x % DEFAULT_TAB_WIDTH === 0))) return '';
  return `\x1b[3g${columns.map((x) => (tabs[x] ? `\x1b[${x + 1}G\x1bH` : '')).join('')}`;
}

/** Sets the cursor's position and attributes to the saved ones. The caller follows this with a save-cursor sequence. */
function savedCursor(state: BufferState): string {
  return [
    mode('?6', state.savedOriginMode),
    mode('?7', state.savedWraparoundMode),
    moveTo(state.savedX, Math.max(0, state.savedY - state.ybase - (state.savedOriginMode ? state.scrollTop : 0))),
    styleOf(state.savedCurAttrData),
    charsets(state.savedCharsets, state.savedGlevel),
  ].join('');
}

/** Recreates the kitty keyboard protocol's stack, which holds the flags that each push replaced. */
function kittyFlags(stack: number[], flags: number): string {
  return [...stack, flags].map((value, depth) => `\x1b[${depth === 0 ? '=' : '>'}${value}u`).join('');
}

/** The main and the alternate screen each have their own kitty keyboard flags, so this switches to set both. */
function keyboard({ _core }: Emulator): string {
  const { mainFlags, altFlags, mainStack, altStack } = _core.coreService.kittyKeyboard;
  const visit = mode('?47', true) + kittyFlags(altStack, altFlags) + mode('?47', false);
  return kittyFlags(mainStack, mainFlags) + visit;
}

/** The rows, tab stops, scroll region and saved cursor of the main or the alternate screen. */
function oneScreen(emulator: Emulator, buffer: IBuffer, state: BufferState, start = 0): string {
  const region = `\x1b[${state.scrollTop + 1};${state.scrollBottom + 1}r`;
  return serializeRows(emulator, buffer, start) + tabStops(emulator, state) + region + savedCursor(state);
}

function cursor(emulator: Emulator): string {
  const { cols, modes, buffer } = emulator;
  const { x, y, ybase, scrollTop } = emulator._core.buffers.active;
  const origin = mode('?6', modes.originMode);
  const row = modes.originMode ? Math.max(0, y - scrollTop) : y;
  const line = buffer.active.getLine(ybase + y);
  if (x < cols || !line) return origin + moveTo(x, row);
  // Past the last column, waiting to wrap: only printing the last character again gets it there.
  const last = line.getCell(cols - 2)?.getWidth() === 2 ? cols - 2 : cols - 1;
  const cell = line.getCell(last) as Cell;
  const chars = cell.getChars();
  const again = chars ? styleOf(cell) + linkOf(emulator, cell) + chars : `${backgroundOf(cell)} `;
  return origin + moveTo(last, row) + again;
}

/** Synchronized output is left out: it lasts for one frame, and restoring it could only delay the first. */
function modeSettings({ modes, options, _core }: Emulator): string {
  const { cursorStyle, cursorBlink, colorSchemeUpdates } = _core.coreService.decPrivateModes;
  const mouse = [MOUSE_TRACKING[modes.mouseTrackingMode], MOUSE_ENCODING[_core.mouseStateService.activeEncoding]];
  return [
    mode('4', modes.insertMode),
    mode('20', options.convertEol),
    mode('?1', modes.applicationCursorKeysMode),
    mode('?7', modes.wraparoundMode),
    mode('?25', modes.showCursor),
    mode('?45', modes.reverseWraparoundMode),
    mode('?66', modes.applicationKeypadMode),
    mode('?1004', modes.sendFocusMode),
    mode('?2004', modes.bracketedPasteMode),
    mode('?2031', colorSchemeUpdates),
    ...mouse.map((number) => (number ? mode(`?${number}`, true) : '')),
    cursorStyle ? `\x1b[${BLINKING_CURSOR[cursorStyle] + (cursorBlink ? 0 : 1)} q` : '',
  ].join('');
}

function screens(emulator: Emulator, start: number): string {
  const { buffer, _core } = emulator;
  const main = oneScreen(emulator, buffer.normal, _core.buffers.normal, start);
  if (buffer.active.type === 'normal') return `${main}\x1b7`;
  const alternate = oneScreen(emulator, buffer.alternate, _core.buffers.alt);
  // Switching saves the main screen's cursor, and fills the other with that cursor's background.
  return `${main}${mode('?1049', true)}${DRAWING_STATE}\x1b[2J\x1b[H${alternate}\x1b7`;
}

/** Leaves out the scrollback above row `start`. */
export function serializeScreen(emulator: Emulator, start: number): string {
  const { _inputHandler, _charsetService, coreService } = emulator._core;
  const pen = _inputHandler.getAttrData();
  return [
    keyboard(emulator),
    screens(emulator, start),
    DRAWING_STATE,
    cursor(emulator),
    modeSettings(emulator),
    kittyFlags([], coreService.kittyKeyboard.flags),
    styleOf(pen),
    linkOf(emulator, pen),
    charsets(_charsetService.charsets, _charsetService.glevel),
  ].join('');
}
