import { type BoxReader, barredRows, boxWithText } from '../shared/input-box';

/** The placeholder's colour depends on the theme, so only its text distinguishes it from a draft. */
const PLACEHOLDER = /^Ask anything(?:…|\.\.\.)/;

/**
 * Reads the input box of OpenCode and of Kilo. Messages and dialogs have the same bar at their left as the box, but no
 * bottom edge or footer beneath them.
 */
export const readOpenCodeBox: BoxReader = (screen) => {
  const { rows, cursor } = screen;
  const box = barredRows(screen);
  if (!box || cursor.y === box.last) return null;
  const edge = rows[box.last + 1]?.slice(box.bar).match(/^╹▀*/)?.[0];
  // A theme with a transparent background draws no edge.
  if (!edge && !/ commands\b/.test(rows[box.last + 2] ?? '')) return null;
  // A side panel may follow on the same rows, after a wide gap.
  const right = edge && edge.length > 1 ? box.bar + edge.length : undefined;
  const left = box.bar + 3;
  const lines = rows.slice(box.first, box.last + 1).map((row) => row.slice(left, right).replace(/ {20,}.*/, ''));
  // The last row names the mode and the model. OpenCode 2 leaves it blank until its service has sent them.
  const mode = lines.pop()?.trim() ?? '';
  if (mode === '') return { kind: 'loading' };
  if (/^Shell\b/.test(mode)) return { kind: 'shell' };
  const contents = boxWithText(lines);
  if (contents.kind === 'draft' && !PLACEHOLDER.test(contents.text)) return contents;
  return cursor.x === left ? { kind: 'empty' } : null;
};
