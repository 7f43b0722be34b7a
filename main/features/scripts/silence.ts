// Notices that a set-up has stopped printing. Nothing can prove that a command hangs, so this only reports silence.
import { oneLine } from '../../../protocol/text';
import type { TerminalPane } from '../../panes/terminal/terminal-pane';
import { CURSOR } from '../../terminals/types';

const CHECK_EVERY_MS = 2000;
/** Silence is reported sooner if the cursor follows text on its line, as it does at a prompt for input. */
const AT_QUESTION_AFTER_MS = 8000;
const SILENT_AFTER_MS = 60_000;
const LINES_COMPARED = 200;
const QUESTION_CHARS = 120;

/** Why a command whose screen has been the same for this long may need the user. Null while that is no concern. */
export function silenceOf(screen: string, unchangedMs: number): string | null {
  const [beforeCursor = ''] = screen.split(CURSOR);
  const question = oneLine(beforeCursor.split('\n').at(-1) ?? '', QUESTION_CHARS);
  if (question && unchangedMs >= AT_QUESTION_AFTER_MS) return `Set-up may be waiting for input: ${question}`;
  return unchangedMs >= SILENT_AFTER_MS ? 'Set-up prints nothing: it may hang, or wait for input' : null;
}

/**
 * Reports at every check until the returned function is called. It counts checks instead of reading the clock, so the
 * time that the machine sleeps does not count as silence.
 */
export function watchSilence(
  pane: TerminalPane,
  report: (silence: string | null, unchangedMs: number) => void,
): () => void {
  let [last, unchangedMs, isStopped] = ['', 0, false];
  async function check() {
    const excerpt = await pane
      .ability('text')
      .read(LINES_COMPARED, { cursor: true })
      .catch(() => null);
    if (!excerpt || isStopped) return;
    unchangedMs = excerpt.text === last ? unchangedMs + CHECK_EVERY_MS : 0;
    last = excerpt.text;
    report(silenceOf(last, unchangedMs), unchangedMs);
  }
  const timer = setInterval(check, CHECK_EVERY_MS).unref();
  return () => {
    isStopped = true;
    clearInterval(timer);
  };
}
