import { counted } from '../../protocol/text';

/** Characters that are invisible, or that change the direction of the rest of a line. Tab is not among them. */
const HIDDEN = /[\x00-\x08\x0a-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff]/g;

const nameOf = (character: string): string =>
  character === '\r' ? 'CR' : `U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;

/** Replaces invisible characters with their names, because a reviewer must see everything in a diff. */
export const spelledOut = (text: string): string => text.replace(HIDDEN, (character) => `‹${nameOf(character)}›`);

export { counted };

export function shortened(text: string, max: number): string {
  if (text.length <= max) return text;
  return `${text.slice(0, max).replace(/[\ud800-\udbff]$/, '')}‹${counted(text.length - max, 'more character')}›`;
}

export function fileSize(bytes: number): string {
  if (bytes < 1024) return counted(bytes, 'byte');
  return bytes < 1024 ** 2 ? `${Math.round(bytes / 1024)} KiB` : `${(bytes / 1024 ** 2).toFixed(1)} MiB`;
}
