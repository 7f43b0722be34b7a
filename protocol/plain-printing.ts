// A fast path for the commonest terminal output. xterm makes a dozen checks on every character that it prints, which
// takes a third of the time under heavy output. When ASCII text overwrites single-width cells within one row, the
// checks have the same result for every character, so they are made only once.
import type { RowBuffer } from './xterm-internals';

type Print = (codes: Uint32Array, start: number, end: number) => void;

interface InputHandler {
  print: Print;
  _activeBuffer: RowBuffer;
  _bufferService: { cols: number };
  _charsetService: { charset?: object };
  _coreService: { modes: { insertMode: boolean } };
  _curAttrData: { fg: number; bg: number; hasExtendedAttrs(): number };
  _dirtyRowTracker: { markDirty(y: number): void };
  _optionsService: { rawOptions: { screenReaderMode: boolean } };
  _parser: { precedingJoinState: number; setPrintHandler(print: Print): void };
}

const LAST_ASCII = 0x7e;
const WIDTH_SHIFT = 22;
/** What xterm remembers of a narrow character that starts no cluster. Anything greater may join the next one. */
const AFTER_PLAIN = 2;

export function printPlainTextQuickly(terminal: object): void {
  const handler = (terminal as { _core: { _inputHandler: InputHandler } })._core._inputHandler;
  const parser = handler._parser;

  parser.setPrintHandler((codes, start, end) => {
    const { _activeBuffer: buffer, _curAttrData: pen } = handler;
    const row = buffer.lines.get(buffer.ybase + buffer.y);
    const isSpecial =
      !row ||
      parser.precedingJoinState > AFTER_PLAIN ||
      pen.hasExtendedAttrs() ||
      handler._charsetService.charset ||
      handler._coreService.modes.insertMode ||
      handler._optionsService.rawOptions.screenReaderMode;
    if (isSpecial) return handler.print(codes, start, end);

    const cells = row._data;
    const { fg, bg } = pen;
    const last = Math.min(end, start + handler._bufferService.cols - buffer.x);
    let next = start;
    for (let at = buffer.x * 3; next < last; next++, at += 3) {
      const code = codes[next] as number;
      if (code > LAST_ASCII || (cells[at] as number) >> WIDTH_SHIFT !== 1) break;
      cells[at] = code | (1 << WIDTH_SHIFT);
      cells[at + 1] = fg;
      cells[at + 2] = bg;
    }
    if (next > start) {
      buffer.x += next - start;
      row._cacheValid = false;
      parser.precedingJoinState = AFTER_PLAIN;
      handler._dirtyRowTracker.markDirty(buffer.y);
    }
    if (next < end) handler.print(codes, next, end);
  });
}
