import { type Footer, INPUT_MARK, nonBlank } from '../shared/footer';

const HINTS = /\? for shortcuts|shift\+tab to cycle|\d% context left/i;

export const footer: Footer = {
  hints: HINTS,
  // Codex draws no box: its input line has a few indented lines of settings beneath it.
  findStart(lines) {
    const input = lines.findLastIndex((line) => line.startsWith('›'));
    const below = nonBlank(lines.slice(input + 1));
    const areSettings = below.every((line) => line.startsWith('  ') && (line.includes(' · ') || HINTS.test(line)));
    return INPUT_MARK.test(lines[input] ?? '') && below.length > 0 && areSettings ? input : null;
  },
};
