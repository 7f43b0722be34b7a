import { defaultRangeExtractor, type Range } from '@tanstack/react-virtual';

/** Makes a virtual list render these items wherever it is scrolled to, so that they keep their focus. */
export const keepRendered =
  (...indexes: number[]) =>
  (range: Range): number[] =>
    [...new Set([...defaultRangeExtractor(range), ...indexes.filter((index) => index >= 0)])].sort((a, b) => a - b);
