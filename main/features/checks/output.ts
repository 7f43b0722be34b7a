// Keeps the end of what a check prints, and passes it on in whole lines as plain text.
import { plainText } from '../../panes/quoted-prompt';
import { Emitter } from '../../system/emitter';

const KEPT_CHARS = 100_000;
const EMIT_EVERY_MS = 100;
const CUT = '[Earlier output is left out.]\n';

/** The last lines that fit in `maxChars`. */
export function tailOf(text: string, maxChars = KEPT_CHARS): string {
  if (text.length <= maxChars) return text;
  const tail = text.slice(CUT.length - maxChars);
  return CUT + (tail.slice(tail.indexOf('\n') + 1) || tail);
}

export class Output {
  /** Emits the lines that were added to `text`. */
  readonly printed = new Emitter<string>();
  text = '';
  /** What came since the last event, and the start of a line that is not complete. */
  private pending = '';
  private timer: NodeJS.Timeout | undefined;

  /** With the line that is not complete, which may be a question or a progress bar. */
  get current(): string {
    return this.text + plainText(tailOf(this.pending));
  }

  add(chunk: string): void {
    this.pending += chunk;
    if (this.pending.length > 2 * KEPT_CHARS) this.pending = tailOf(this.pending);
    this.timer ??= setTimeout(() => this.emitLines(), EMIT_EVERY_MS);
  }

  end(): void {
    if (/[^\n]$/.test(this.pending)) this.pending += '\n';
    this.emitLines();
  }

  private emitLines(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const end = this.pending.lastIndexOf('\n') + 1;
    const lines = plainText(tailOf(this.pending.slice(0, end)));
    this.pending = this.pending.slice(end);
    this.text = tailOf(this.text + lines);
    if (lines) this.printed.emit(lines);
  }
}
