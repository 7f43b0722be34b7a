import { type BoxReader, boxWithText, rowsBetweenRules } from '../shared/input-box';

/** Pi's box is two rules, with no mark. Its dialogs are between rules too, but begin with a blank row. */
export const readPiBox: BoxReader = (screen) => {
  const box = rowsBetweenRules(screen, screen.cursor.y);
  if (!box) return null;
  const lines = screen.rows.slice(box.first, box.last + 1);
  if (lines.length > 1 && lines[0]?.trim() === '') return null;
  return lines[0]?.trim().startsWith('!') ? { kind: 'shell' } : boxWithText(lines);
};
