import { boxAbove, type Footer, isRule, nonBlank } from '../shared/footer';

const HINTS = /%\/\d+k|escape\/ctrl\+c cancel(?:\s*$| ·)/i;

export const footer: Footer = {
  hints: HINTS,
  // Pi's footer is a folder and a line of statistics. Neither is indented, and both stay beneath its dialogs.
  findStart(lines) {
    const bottom = lines.findLastIndex(isRule);
    const below = nonBlank(lines.slice(bottom + 1));
    if (bottom < 0 || below.length > 2 || !HINTS.test(below.at(-1) ?? '')) return null;
    return boxAbove(lines, bottom) ?? (below[0]?.match(/^[~/]/) ? bottom : null);
  },
};
