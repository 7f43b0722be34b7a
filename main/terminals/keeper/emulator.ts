// A headless xterm, set up like the one on screen, and the private parts of it that the keeper relies on.
// The version is pinned, and the snapshot tests fail when any of these moves.
import './unpooled-buffers';
import { UnicodeGraphemesAddon } from '@xterm/addon-unicode-graphemes';
import { type IBufferCell, Terminal } from '@xterm/headless';
import { limitCostOfOutput } from '../../../protocol/output-limits';
import { printPlainTextQuickly } from '../../../protocol/plain-printing';
import { EMULATOR_OPTIONS } from '../../../protocol/terminal';
import type { RowBuffer } from '../../../protocol/xterm-internals';
import { platform } from '../platform';
import type { Size } from '../types';

/** The attributes that text is drawn with: colours, styles and link. Each cell has a pen, and so has the cursor. */
export interface Pen extends Omit<IBufferCell, 'getWidth' | 'getChars' | 'getCode' | 'attributesEquals'> {
  fg: number;
  bg: number;
  extended: { urlId: number };
  hasExtendedAttrs(): number;
}

export type Cell = IBufferCell & Pen;
export type Charset = Record<string, string> | undefined;
export type Rgb = [number, number, number];

/** Indexes 0 to 255 are the palette; foreground, background and cursor follow. */
export type ColorRequest =
  { type: 0; index: number } | { type: 1; index: number; color: Rgb } | { type: 2; index?: number };

export interface BufferState extends RowBuffer {
  scrollTop: number;
  scrollBottom: number;
  tabs: Record<number, boolean | undefined>;
  savedX: number;
  savedCurAttrData: Pen;
  savedCharsets: Charset[];
  savedGlevel: number;
  savedOriginMode: boolean;
  savedWraparoundMode: boolean;
}

interface Core {
  buffers: { normal: BufferState; alt: BufferState; active: BufferState };
  coreService: {
    decPrivateModes: {
      cursorStyle?: 'block' | 'underline' | 'bar';
      cursorBlink?: boolean;
      colorSchemeUpdates: boolean;
    };
    kittyKeyboard: { flags: number; mainFlags: number; altFlags: number; mainStack: number[]; altStack: number[] };
  };
  mouseStateService: { activeEncoding: 'DEFAULT' | 'SGR' | 'SGR_PIXELS' };
  _charsetService: { charsets: Charset[]; glevel: number };
  _oscLinkService: { getLinkData(id: number): { id?: string; uri: string } | undefined };
  _inputHandler: {
    /** Zero between sequences. */
    _parser: { currentState: number };
    parse(data: string): void;
    getAttrData(): Pen;
    onColor(listener: (requests: ColorRequest[]) => void): void;
    onRequestColorSchemeQuery(listener: () => void): void;
  };
}

export type Emulator = Terminal & { _core: Core };

export function createEmulator(size: Size, scrollback: number): Emulator {
  const terminal = new Terminal({
    ...EMULATOR_OPTIONS,
    ...size,
    scrollback,
    windowsPty: platform.windowsPty ?? {},
    logLevel: 'off',
    // Title queries stay off: their replies would let any output type into the shell.
    windowOptions: { getWinSizeChars: true, pushTitle: true, popTitle: true },
  });
  terminal.loadAddon(new UnicodeGraphemesAddon());
  printPlainTextQuickly(terminal);
  limitCostOfOutput(terminal);
  return terminal as Emulator;
}
