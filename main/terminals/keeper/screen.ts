// A terminal's screen and scrollback, in a headless xterm. It also answers the program's terminal queries.
//
// Output is parsed as it is read, never queued. So the screen is always up to date with the output,
// and a program that writes faster than this parses is held up by its own pty.
import { ScrollbackLimit } from '../../../protocol/scrollback-limit';
import type { Scheme, TerminalSnapshot } from '../../../protocol/terminal';
import type { Message } from '../notifications';
import { platform } from '../platform';
import { PROGRAM_STATUS_OSC, parseReport, type Report } from '../program-status';
import type { Scrollback } from '../scrollback-store';
import type { Excerpt, ExcerptStyle, Size } from '../types';
import { Archive } from './archive';
import { Colors } from './colors';
import { createEmulator, type Emulator } from './emulator';
import { excerptOf } from './excerpt';
import type { InputModes } from './input';
import { listenForNotifications } from './notifications';
import { OutputStart } from './output-start';
import { serializeText } from './rows';
import { serializeScreen } from './snapshot';

/** The size of a terminal that no viewer has attached to yet. */
const DEFAULT_SIZE = { cols: 120, rows: 32 };
const MIN_EXTENT = 2;
const MAX_EXTENT = 1000;
const MAX_UNFINISHED_CHARS = 64 * 1024;
/** Replaces the start of a huge sequence, such as an image, so that a viewer skips the rest. */
const IGNORED_SEQUENCE = '\x1b]9999;';
const LAST_INTRODUCER = /[\x1b\x90\x98\x9b\x9d-\x9f][^\x1b\x90\x98\x9b\x9d-\x9f]*$/;
const SCHEME_REPORTS: Record<Scheme, string> = { dark: '\x1b[?997;1n', light: '\x1b[?997;2n' };
/** `OSC 9;4;STATE`, where state 0 takes the progress bar away. */
const PROGRESS_OSC = 9;
const PROGRESS = /^4;([0-4])(;|$)/;

interface ScreenListener {
  onReply(reply: string): void;
  onTitle(title: string): void;
  onProgress(shown: boolean): void;
  onReport(report: Report): void;
  onNotification(message: Message | null): void;
}

interface ScreenOptions {
  size?: Size;
  history?: Scrollback | null;
  scrollback: number;
  /** For tests, which pack a few rows at a time. */
  packRows?: number;
}

function bounded({ cols, rows }: Size): Size {
  const bound = (extent: number) => Math.min(Math.max(Math.floor(extent) || 0, MIN_EXTENT), MAX_EXTENT);
  return { cols: bound(cols), rows: bound(rows) };
}

export class Screen {
  readonly archive: Archive;
  readonly outputStart: OutputStart;
  private readonly emulator: Emulator;
  private readonly limit: ScrollbackLimit;
  private readonly colors = new Colors();
  /** The start of an escape sequence whose end has not arrived yet. */
  private unfinished = '';

  constructor({ size, history, scrollback, packRows }: ScreenOptions) {
    this.emulator = createEmulator(bounded(history ?? size ?? DEFAULT_SIZE), scrollback);
    this.limit = new ScrollbackLimit(this.emulator, scrollback);
    this.limit.inherit(history?.capacity ?? scrollback);
    this.archive = new Archive(this.emulator, history?.older ?? [], packRows);
    if (history?.text) this.write(`${history.text}\r\n`);
    if (size) this.resize(size);
    this.outputStart = new OutputStart(this.emulator);
    this.outputStart.mark();
  }

  get size(): Size {
    return { cols: this.emulator.cols, rows: this.emulator.rows };
  }

  get inputModes(): InputModes {
    const { modes, _core } = this.emulator;
    return {
      applicationCursor: modes.applicationCursorKeysMode,
      bracketedPaste: modes.bracketedPasteMode,
      kittyFlags: _core.coreService.kittyKeyboard.flags,
    };
  }

  listen({ onReply, onTitle, onProgress, onReport, onNotification }: ScreenListener): void {
    const handler = this.emulator._core._inputHandler;
    this.emulator.onData(onReply);
    this.emulator.onTitleChange(onTitle);
    handler.onRequestColorSchemeQuery(() => onReply(SCHEME_REPORTS[this.colors.scheme]));
    handler.onColor((requests) => {
      for (const reply of requests.map((request) => this.colors.handle(request))) if (reply) onReply(reply);
    });
    this.emulator.parser.registerOscHandler(PROGRESS_OSC, (body) => {
      const state = body.match(PROGRESS)?.[1];
      if (state) onProgress(state !== '0');
      return true;
    });
    this.emulator.parser.registerOscHandler(PROGRAM_STATUS_OSC, (body) => {
      const report = parseReport(body);
      if (report) onReport(report);
      else if (body === '?') onReply(`\x1b]${PROGRAM_STATUS_OSC};?\x1b\\`);
      return true;
    });
    listenForNotifications(this.emulator, { onNotification, onReply });
  }

  write(data: string): void {
    const handler = this.emulator._core._inputHandler;
    handler.parse(data);
    this.limit.expire();
    if (handler._parser.currentState === 0) {
      this.unfinished = '';
      return;
    }
    const begun =
      data.slice(Math.max(0, data.lastIndexOf('\x1b'))).match(LAST_INTRODUCER)?.[0] ?? this.unfinished + data;
    this.unfinished = begun.length > MAX_UNFINISHED_CHARS ? IGNORED_SEQUENCE : begun;
  }

  /** Returns false if the screen already had that size. */
  resize(size: Size): boolean {
    const { cols, rows } = bounded(size);
    if (cols === this.emulator.cols && rows === this.emulator.rows) return false;
    // Narrowing rewraps each line into more rows. Packing first limits that to the recent lines.
    if (cols < this.emulator.cols) this.archive.packAll();
    this.limit.resize({ cols, rows });
    return true;
  }

  setScrollback(lines: number): void {
    this.limit.setLimit(lines);
  }

  /** Returns the sequence that tells the program of the change, if the program has enabled those (mode 2031). */
  setScheme(scheme: Scheme): string | null {
    const isNews = scheme !== this.colors.scheme;
    this.colors.scheme = scheme;
    return isNews && this.emulator._core.coreService.decPrivateModes.colorSchemeUpdates ? SCHEME_REPORTS[scheme] : null;
  }

  /** The data that brings a new terminal of this size to the same state, even in the middle of an escape sequence. */
  snapshot(): TerminalSnapshot {
    // Control characters within a sequence have had their effect already.
    const unfinished = this.unfinished.replace(/[\x00-\x1a\x1c-\x1f]/g, '');
    const older = this.archive.packAll();
    const data = serializeScreen(this.emulator, this.archive.rows) + this.colors.serialize() + unfinished;
    return { ...this.size, data, older, capacity: this.limit.capacity, windowsPty: platform.windowsPty };
  }

  /** The scrollback to save: text without modes, followed by the alternate screen if that is showing. */
  history(): Scrollback {
    const { normal, active } = this.emulator.buffer;
    const older = this.archive.packAll();
    const main = serializeText(this.emulator, normal, this.archive.rows);
    const alternate = active === normal ? '' : serializeText(this.emulator, active, 0);
    const text = [main, alternate].filter(Boolean).join('\r\n');
    return { ...this.size, text, older, capacity: this.limit.capacity };
  }

  lastLines(count: number, style: ExcerptStyle = {}): Excerpt {
    return excerptOf(this.emulator, this.archive, count, style, style.sinceForeground ? this.outputStart.row : 0);
  }

  dispose(): void {
    this.emulator.dispose();
  }
}
