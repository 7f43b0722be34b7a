// The escape sequences that select a pen: its colours, styles and link.
import type { Emulator, Pen } from './emulator';

export const PLAIN = '\x1b[m';
export const NO_LINK = '\x1b]8;;\x1b\\';

const [SIXTEEN_COLORS, PALETTE, TRUE_COLOR] = [0x1000000, 0x2000000, 0x3000000];
/** xterm reports every link as underlined; only this bit tells that the program asked for it. */
const UNDERLINE_BIT = 0x10000000;

/** `base` is 30 for the foreground, 40 for the background and 50 for the underline. */
function color(base: number, mode: number, value: number): string {
  if (mode === TRUE_COLOR) return `;${base + 8};2;${value >> 16};${(value >> 8) & 255};${value & 255}`;
  if (mode === SIXTEEN_COLORS && base !== 50) return `;${base + (value < 8 ? value : value + 52)}`;
  return mode === PALETTE || mode === SIXTEEN_COLORS ? `;${base + 8};5;${value}` : '';
}

function underline(pen: Pen): string {
  if (!(pen.fg & UNDERLINE_BIT)) return '';
  if (!pen.hasExtendedAttrs()) return ';4';
  const hasOwnColor =
    pen.getUnderlineColor() !== pen.getFgColor() || pen.getUnderlineColorMode() !== pen.getFgColorMode();
  const style = pen.extended.urlId ? ';4' : `;4:${pen.getUnderlineStyle() || 1}`;
  return hasOwnColor ? style + color(50, pen.getUnderlineColorMode(), pen.getUnderlineColor()) : style;
}

/** Starts from a reset, so that it does not depend on the pen before it. */
export function styleOf(pen: Pen): string {
  const parameters =
    (pen.isBold() ? ';1' : '') +
    (pen.isDim() ? ';2' : '') +
    (pen.isItalic() ? ';3' : '') +
    (pen.isBlink() ? ';5' : '') +
    (pen.isInverse() ? ';7' : '') +
    (pen.isInvisible() ? ';8' : '') +
    (pen.isStrikethrough() ? ';9' : '') +
    (pen.isOverline() ? ';53' : '') +
    underline(pen) +
    color(30, pen.getFgColorMode(), pen.getFgColor()) +
    color(40, pen.getBgColorMode(), pen.getBgColor());
  return parameters ? `\x1b[0${parameters}m` : PLAIN;
}

export const backgroundOf = (pen: Pen): string => `\x1b[0${color(40, pen.getBgColorMode(), pen.getBgColor())}m`;

export function linkOf(emulator: Emulator, pen: Pen): string {
  const link = pen.hasExtendedAttrs() && emulator._core._oscLinkService.getLinkData(pen.extended.urlId);
  return link ? `\x1b]8;${link.id ? `id=${link.id}` : ''};${link.uri}\x1b\\` : NO_LINK;
}
