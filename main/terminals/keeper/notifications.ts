// Buffers a terminal's bells and notifications until the app fetches them. None is lost while the app is closed, and a
// flood of them sends the app only one event.
import { type Message, Osc99Parser, parseOsc9, parseOsc777 } from '../notifications';
import type { Foreground, TerminalNotification } from '../types';
import type { Emulator } from './emulator';

const MAX_HELD = 10;
/** A bell this soon after a key, other than Enter, is a program's answer to that key, such as a failed completion. */
const ANSWERS_KEY_MS = 2000;
const ENTER = /[\r\n]|\x1b\[13[;u]/;
/** A focus-in or focus-out report, which the terminal sends without a key press. */
const FOCUS_REPORT = /^\x1b\[[IO]$/;

interface NotificationListener {
  /** `message` is null for the bell. */
  onNotification(message: Message | null): void;
  onReply(reply: string): void;
}

export function listenForNotifications(emulator: Emulator, { onNotification, onReply }: NotificationListener): void {
  const handle = (code: number, parse: (body: string) => Message | null | undefined) =>
    emulator.parser.registerOscHandler(code, (body) => {
      const message = parse(body);
      if (message) onNotification(message);
      // OSC 9 has another handler, for progress.
      return false;
    });
  const kitty = new Osc99Parser();
  handle(9, parseOsc9);
  handle(777, parseOsc777);
  handle(99, (body) => {
    const { message, reply } = kitty.parse(body);
    if (reply) onReply(reply);
    return message;
  });
  emulator.onBell(() => onNotification(null));
}

export class HeldNotifications {
  private held: TerminalNotification[] = [];
  private keyAt = -Infinity;

  /** `onFirst` is called when there is something to take, and not again until that has been taken. */
  constructor(private readonly onFirst: (at: number) => void) {}

  sawInput(data: Buffer): void {
    const keys = data.toString('latin1');
    if (!FOCUS_REPORT.test(keys)) this.keyAt = ENTER.test(keys) ? -Infinity : performance.now();
  }

  add(message: Message | null, foreground: Foreground | null): void {
    if (!message && performance.now() - this.keyAt < ANSWERS_KEY_MS) return;
    this.hold({ text: null, ...message, at: Date.now(), foreground });
  }

  /** Keeps a command's pending notifications when a shell replaces that command in the pane. */
  takeOver(earlier: HeldNotifications): void {
    for (const notification of earlier.take()) this.hold(notification);
  }

  take(): TerminalNotification[] {
    return this.held.splice(0);
  }

  private hold(notification: TerminalNotification): void {
    if (this.held.length === 0) this.onFirst(notification.at);
    const others = this.held.filter(({ text }) => text !== notification.text);
    this.held = [...others.slice(1 - MAX_HELD), notification];
  }
}
