// What a script can do in a turn. Its edits are real; the commands that it names are never run.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { oneLine } from '../../../../protocol/text';
import { readIfPresent } from '../../../system/files';
import { askCodemux } from './ask-codemux';
import { notify } from './hooks';
import type { Keyboard } from './keyboard';

const STEP_MS = 700;
const PREVIEW_LINES = 4;
const PREVIEW_CHARS = 56;

const paint = (code: number) => (text: string) => `\x1b[0;${code}m${text}\x1b[0m`;
export const [bold, dim, red] = [paint(1), paint(2), paint(31)] as const;
const [green, yellow] = [paint(32), paint(33)] as const;

/** A visitor may have opened a folder of their own. */
const isInDemo = () => process.cwd().startsWith(homedir() + path.sep);

export class Turn {
  constructor(
    readonly prompt: string,
    private readonly keyboard: Keyboard,
    private readonly interruption: AbortController,
  ) {}

  async step(action: string, outcome: string, ms = STEP_MS): Promise<void> {
    notify('Step');
    console.log(`${green('●')} ${action}`);
    await sleep(ms, null, { signal: this.interruption.signal });
    console.log(`  ${dim(outcome)}\n`);
  }

  async edit(file: string, change: (text: string) => string): Promise<void> {
    if (!isInDemo()) return this.skip(file);
    const before = readIfPresent(file) ?? '';
    const after = change(before);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, after);
    const added = after.split('\n').filter((line) => !before.includes(line));
    const preview = added.slice(-PREVIEW_LINES).map((line) => green(`+ ${oneLine(line, PREVIEW_CHARS)}`));
    await this.step(`Edit ${file}`, preview.join('\n  '));
  }

  async write(files: Record<string, string>): Promise<void> {
    for (const [file, text] of Object.entries(files)) await this.edit(file, () => text);
  }

  async delete(file: string): Promise<void> {
    if (!isInDemo()) return this.skip(file);
    rmSync(file, { force: true });
    await this.step(`Delete ${file}`, red('deleted'));
  }

  private skip(file: string): Promise<void> {
    return this.step(`Skip ${file}`, 'not a folder of the demo');
  }

  /** The first answer wins, here or in Codemux. A refusal ends the turn. */
  async ask(command: string): Promise<void> {
    const { signal } = this.interruption;
    console.log(`${yellow('?')} Run ${bold(command)}\n  ${dim('y to allow, n to refuse, or answer in the sidebar')}\n`);
    notify('Ask', { command });
    const asking = new AbortController();
    signal.addEventListener('abort', () => asking.abort());
    const typed = this.keyboard.oneOf(['y', 'n', '\r'], asking.signal).then((key) => key !== 'n');
    const clicked = askCodemux(command, asking.signal).catch(() => null);
    const allowed = await Promise.race([typed, clicked.then((answer) => answer ?? typed)]).finally(() =>
      asking.abort(),
    );
    if (!allowed) this.interruption.abort();
    signal.throwIfAborted();
    notify('Answer');
  }

  /**
   * Leaves a real process behind for the Stop button to end. It also exits with the agent, because its stdin then
   * closes.
   */
  async watch(command: string, reason: string): Promise<void> {
    const { pid } = spawn(process.execPath, ['--eval', 'process.stdin.resume()'], { windowsHide: true });
    const cli = path.join(__dirname, 'cli.cjs');
    execFileSync(process.execPath, [cli, 'monitor', 'start', '--reason', reason, '--pid', String(pid)]);
    await this.step(command, 'running in the background');
  }

  /** Sends no further hooks until it is interrupted. */
  async hang(action: string): Promise<never> {
    const { signal } = this.interruption;
    console.log(`${green('●')} ${action}\n  ${dim('This one never returns. Esc interrupts it.')}\n`);
    await once(signal, 'abort');
    throw signal.reason;
  }
}
