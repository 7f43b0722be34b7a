import { defaultRangeExtractor, type Range } from '@tanstack/react-virtual';

/** Has a virtual list draw these items too, wherever it is scrolled to, so that they keep their focus. */
export const including =
  (...indexes: number[]) =>
  (range: Range): number[] =>
    [...new Set([...defaultRangeExtractor(range), ...indexes.filter((index) => index >= 0)])].sort((a, b) => a - b);
