// Turns the window's keyboard and mouse events into input for the page.
import type { PageInput, Size } from '../../../protocol/browser-view';

type Modified = Pick<KeyboardEvent, 'altKey' | 'ctrlKey' | 'metaKey' | 'shiftKey'>;
type Key = Modified & Pick<KeyboardEvent, 'key' | 'code' | 'keyCode' | 'location' | 'repeat' | 'getModifierState'>;
type KeyInput = Extract<PageInput, { key: string }>;

/** Which ends run macOS. The window and the browser may be on different machines. */
export interface Macs {
  window: boolean;
  browser: boolean;
}

const [ALT, CTRL, META, SHIFT] = [1, 2, 4, 8];
const BUTTONS = ['left', 'middle', 'right', 'back', 'forward'] as const;
const WHEEL_LINE_PX = 40;

/** With Ctrl, or Cmd on macOS. */
const EDITING: Record<string, string> = { A: 'selectAll', C: 'copy', X: 'cut', Z: 'undo', 'Shift+Z': 'redo' };
const MAC_MOVES: Record<string, string> = {
  'Cmd+ArrowLeft': 'moveToLeftEndOfLine',
  'Cmd+ArrowRight': 'moveToRightEndOfLine',
  'Cmd+ArrowUp': 'moveToBeginningOfDocument',
  'Cmd+ArrowDown': 'moveToEndOfDocument',
  'Alt+ArrowLeft': 'moveWordLeft',
  'Alt+ArrowRight': 'moveWordRight',
};
const MAC_DELETES: Record<string, string> = {
  'Cmd+Backspace': 'deleteToBeginningOfLine',
  'Alt+Backspace': 'deleteWordBackward',
};

/** A page's shortcuts expect the modifier of the browser's own system, so Cmd and Ctrl change places between systems. */
function modifiersOf({ altKey, ctrlKey, metaKey, shiftKey }: Modified, macs: Macs): number {
  const [ctrl, meta] = macs.window === macs.browser ? [CTRL, META] : [META, CTRL];
  return (altKey ? ALT : 0) | (ctrlKey ? ctrl : 0) | (metaKey ? meta : 0) | (shiftKey ? SHIFT : 0);
}

function editingCommand({ key, keyCode, altKey, ctrlKey, metaKey, shiftKey }: Key, isMac: boolean): string | undefined {
  const letter = `${shiftKey ? 'Shift+' : ''}${String.fromCharCode(keyCode)}`;
  if ((isMac ? metaKey : ctrlKey) && !altKey && EDITING[letter]) return EDITING[letter];
  if (!isMac || metaKey === altKey) return undefined;
  const name = `${metaKey ? 'Cmd' : 'Alt'}+${key}`;
  const move = MAC_MOVES[name];
  return move ? move + (shiftKey ? 'AndModifySelection' : '') : MAC_DELETES[name];
}

export function keyInput(type: KeyInput['type'], event: Key, macs: Macs): KeyInput {
  const { key, code, keyCode, location, repeat, altKey, ctrlKey, metaKey, shiftKey } = event;
  const character = key === 'Enter' ? '\r' : [...key].length === 1 ? key : undefined;
  // AltGr, which Windows reports as Ctrl and Alt, only chooses another character. So does Option on macOS.
  const isOtherCharacter =
    !!character &&
    key !== 'Enter' &&
    (macs.window ? altKey && !ctrlKey && !metaKey : event.getModifierState('AltGraph'));
  const modifiers = isOtherCharacter ? (shiftKey ? SHIFT : 0) : modifiersOf(event, macs);
  const input = { type, key, code, windowsVirtualKeyCode: keyCode, location, autoRepeat: repeat, modifiers };
  if (type === 'keyUp') return input;
  if (character && !(modifiers & ~SHIFT)) return { ...input, text: character };
  const command = editingCommand(event, macs.window);
  return command ? { ...input, commands: [command] } : input;
}

/** The press and the release of Ctrl, or Cmd, with one of the editing letters. */
export const editingKeys = (letter: 'A' | 'C', macs: Macs): KeyInput[] =>
  (['keyDown', 'keyUp'] as const).map((type) => ({
    ...{ type, key: letter.toLowerCase(), code: `Key${letter}`, windowsVirtualKeyCode: letter.charCodeAt(0) },
    modifiers: macs.browser ? META : CTRL,
    commands: type === 'keyDown' ? [EDITING[letter] ?? ''] : [],
  }));

/** The picture of the page, which may be scaled down. */
export interface Picture {
  box: Pick<DOMRect, 'x' | 'y' | 'width' | 'height'>;
  viewport: Size;
}

const pointOf = (event: MouseEvent, { box, viewport }: Picture, macs: Macs) => ({
  x: ((event.clientX - box.x) * viewport.width) / box.width,
  y: ((event.clientY - box.y) * viewport.height) / box.height,
  modifiers: modifiersOf(event, macs),
});

export function mouseInput(event: MouseEvent, picture: Picture, macs: Macs): PageInput {
  const { buttons, detail } = event;
  const common = { ...pointOf(event, picture, macs), buttons };
  if (event.type !== 'mousedown' && event.type !== 'mouseup') {
    const held = buttons & 1 ? 'left' : buttons & 2 ? 'right' : buttons & 4 ? 'middle' : 'none';
    return { type: 'mouseMoved', ...common, button: held, clickCount: 0 };
  }
  const type = event.type === 'mousedown' ? 'mousePressed' : 'mouseReleased';
  return { type, ...common, button: BUTTONS[event.button] ?? 'none', clickCount: detail };
}

export function wheelInput(event: WheelEvent, picture: Picture, macs: Macs): PageInput {
  const unit = [1, WHEEL_LINE_PX, picture.viewport.height][event.deltaMode] ?? 1;
  const { x, y, modifiers } = pointOf(event, picture, macs);
  // A pinch on a touchpad comes as the wheel with Ctrl, on every system.
  const pinch = event.ctrlKey ? CTRL : modifiers;
  return { type: 'mouseWheel', x, y, modifiers: pinch, deltaX: event.deltaX * unit, deltaY: event.deltaY * unit };
}
