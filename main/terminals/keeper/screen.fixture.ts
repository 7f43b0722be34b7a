// Small screens, what they hold, and any output for them.
import fc from 'fast-check';
import { Screen } from './screen';

export const SIZE = { cols: 12, rows: 5 };

export function screenAfter(output: string, size = SIZE) {
  const screen = new Screen({ size, scrollback: 20 });
  const replies = [];
  screen.listen({ onReply: (reply) => replies.push(reply), onTitle() {}, onReport() {}, onNotification() {} });
  screen.write(output);
  return Object.assign(screen, { replies });
}

export function cellsOf(emulator, buffer) {
  return Array.from({ length: buffer.length }, (_, y) => {
    const line = buffer.getLine(y);
    const cells = Array.from({ length: emulator.cols }, (_, x) => {
      const cell = line.getCell(x);
      if (x > 0 && line.getCell(x - 1).getWidth() === 2) return '';
      const looksBlank = !cell.getChars() || (cell.getChars() === ' ' && !cell.fg);
      if (looksBlank) return `_${cell.getBgColorMode()}:${cell.getBgColor()}`;
      const link = cell.hasExtendedAttrs() && emulator._core._oscLinkService.getLinkData(cell.extended.urlId);
      const underline = cell.isUnderline() && !link ? [cell.getUnderlineStyle() || 1, cell.getUnderlineColor()] : '';
      const hasExtendedBit = 0x10000000;
      return [cell.getChars(), cell.fg, cell.bg & ~hasExtendedBit, underline, link ? link.uri : ''].join(':');
    });
    return `${y > 0 && line.isWrapped ? '↪' : ''}${cells.join(' ')}`;
  });
}

/** Read from the emulator itself, so that it cannot share a mistake with the snapshot. */
export function stateOf({ emulator }) {
  const { coreService, mouseStateService, buffers } = emulator._core;
  const { x, y, scrollTop, scrollBottom } = buffers.active;
  return {
    screen: emulator.buffer.active.type,
    normal: cellsOf(emulator, emulator.buffer.normal),
    active: cellsOf(emulator, emulator.buffer.active),
    cursor: { x, y, scrollTop, scrollBottom },
    modes: { ...emulator.modes, ...coreService.decPrivateModes, newLine: emulator.options.convertEol },
    mouseEncoding: mouseStateService.activeEncoding,
    kittyFlags: coreService.kittyKeyboard.flags,
  };
}

const csi = (...endings) => fc.constantFrom(...endings.map((ending) => `\x1b[${ending}`));
export const anyPiece = fc.oneof(
  fc.constantFrom('a', 'hello world ', '漢字', '🙂', '👩‍💻', 'é', 'e\u0301', '\r\n', '\n', '\r', '\t', '\b', '\x1bM'),
  csi('m', '1m', '2m', '22m', '3;9m', '4m', '4:3;58;5;9m', '7m', '31m', '104m', '48;5;200m', '38;2;1;2;3m'),
  csi('H', '3;11H', '5;12H', 'A', '2B', '4C', 'D', 'K', '1K', 'J', '3X', '2P', '2@', 'L', 'M', 'S', '2;4r', 'r'),
  csi('?1049h', '?1049l', '?25l', '?1000h', '?1006h', '?2004h', '4h', '4l', '>1u', '3 q'),
);
export const anyOutput = fc.array(anyPiece, { maxLength: 60, size: 'max' }).map((pieces) => pieces.join(''));
