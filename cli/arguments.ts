import { InvalidArgumentError } from 'commander';

export const TARGET = 'a pane id, terminal id, bus key, pane name or agent kind';
export const OPTIONAL_TARGET = `${TARGET} (default: this pane)`;

export const wholeNumber =
  (min: number, max = Number.MAX_SAFE_INTEGER) =>
  (text: string): number => {
    const value = /^\d+$/.test(text) ? Number(text) : Number.NaN;
    if (value >= min && value <= max) return value;
    throw new InvalidArgumentError(
      `Give a whole number from ${min}${max < Number.MAX_SAFE_INTEGER ? ` to ${max}` : ' up'}.`,
    );
  };

/** Parses a number of seconds, and returns it in milliseconds. */
export function secondsAsMs(text: string): number {
  if (/^\d*\.?\d+$/.test(text)) return Number(text) * 1000;
  throw new InvalidArgumentError('Give a number of seconds.');
}
