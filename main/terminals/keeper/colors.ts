// Answers colour queries, which headless xterm leaves to the window, and remembers the colours that a program set.
import { PALETTES, type Palette, type Scheme } from '../../../protocol/terminal';
import type { ColorRequest, Rgb } from './emulator';

const PALETTE_SIZE = 256;
const CUBE_LEVELS = [0, 95, 135, 175, 215, 255];
const [REPORT, SET] = [0, 1] as const;

const fromHex = (hex: string) => [...Buffer.from(hex.slice(1), 'hex')] as Rgb;

const defaultsOf = ({ ansi, foreground, background, cursor }: Palette): Rgb[] => [
  ...ansi.map(fromHex),
  ...CUBE_LEVELS.flatMap((r) => CUBE_LEVELS.flatMap((g) => CUBE_LEVELS.map((b): Rgb => [r, g, b]))),
  ...Array.from({ length: 24 }, (_, step) => 8 + step * 10).map((grey): Rgb => [grey, grey, grey]),
  ...[foreground, background, cursor].map(fromHex),
];
const DEFAULTS = { dark: defaultsOf(PALETTES.dark), light: defaultsOf(PALETTES.light) };

/** The same sequence sets a colour and reports it. */
function colorSequence(index: number, color: Rgb): string {
  const slot = index < PALETTE_SIZE ? `4;${index}` : 10 + index - PALETTE_SIZE;
  const channels = color.map((channel) => channel.toString(16).padStart(2, '0').repeat(2));
  return `\x1b]${slot};rgb:${channels.join('/')}\x1b\\`;
}

export class Colors {
  scheme: Scheme = 'dark';
  private readonly changed = new Map<number, Rgb>();

  /** Returns the reply to a query, and nothing for a request that sets or resets a colour. */
  handle(request: ColorRequest): string | undefined {
    if (request.type === REPORT) {
      const color = this.changed.get(request.index) ?? DEFAULTS[this.scheme][request.index];
      return color && colorSequence(request.index, color);
    }
    if (request.type === SET) this.changed.set(request.index, request.color);
    else if (request.index !== undefined) this.changed.delete(request.index);
    else for (const index of this.changed.keys()) if (index < PALETTE_SIZE) this.changed.delete(index);
    return undefined;
  }

  /** The escape sequences that reset another terminal's colours and then set the ones that the program changed. */
  serialize(): string {
    const resets = [104, 110, 111, 112].map((code) => `\x1b]${code}\x1b\\`);
    return [...resets, ...[...this.changed].map(([index, color]) => colorSequence(index, color))].join('');
  }
}
