// The scripted agent's input: a line to type or paste into, and single keys.
import { EventEmitter, once } from 'node:events';

export const ESCAPE = '\x1b';
export const CTRL_C = '\x03';
export const CTRL_D = '\x04';
const PASTE_START = '\x1b[200~';
const PASTE_END = '\x1b[201~';
const KEY = /\x1b\[[\d;]*[~A-Za-z]|./gsu;

const write = (text: string) => process.stdout.write(text);

export class Keyboard extends EventEmitter<{ key: [string]; chosen: [string]; entered: [] }> {
  private draft = '';
  private readonly entered: string[] = [];
  private choices: string[] | null = null;
  private pasting = false;
  private echoing = false;

  constructor() {
    super();
    write('\x1b[?2004h');
    process.on('exit', () => write('\x1b[?2004l'));
    process.stdin.setRawMode(true).setEncoding('utf8');
    process.stdin.on('data', (data: string) => {
      for (const key of data.match(KEY) ?? []) this.press(key);
    });
  }

  /** The next line that was entered. While it waits, typing is shown. */
  async line(): Promise<string> {
    this.echoing = true;
    write(this.entered[0] ?? this.draft);
    if (this.entered.length === 0) await once(this, 'entered');
    this.echoing = false;
    return this.entered.shift() ?? '';
  }

  /** The next of these keys to be pressed. Nothing is typed meanwhile. */
  async oneOf(keys: string[], signal: AbortSignal): Promise<string> {
    this.choices = keys;
    const [key] = await once(this, 'chosen', { signal }).finally(() => (this.choices = null));
    return key;
  }

  private press(key: string): void {
    if (key === PASTE_START || key === PASTE_END) this.pasting = key === PASTE_START;
    else if (this.choices) this.choose(key);
    else if (this.pasting && /[\r\n]/.test(key)) this.type('\n');
    else if (key === '\x7f') this.erase();
    else if (key >= ' ') this.type(key);
    else if (key === '\r' && this.draft.trim()) this.submit();
    if (!this.pasting) this.emit('key', key);
  }

  private choose(key: string): void {
    if (!this.pasting && this.choices?.includes(key)) this.emit('chosen', key);
  }

  private type(text: string): void {
    this.draft += text;
    if (this.echoing) write(text);
  }

  private erase(): void {
    if (this.echoing && this.draft) write('\b \b');
    this.draft = this.draft.replace(/.$/su, '');
  }

  private submit(): void {
    this.entered.push(this.draft.trim());
    this.draft = '';
    this.emit('entered');
  }
}
