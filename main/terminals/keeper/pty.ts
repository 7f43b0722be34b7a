// A process on a pseudo-terminal. Uses node-pty's private fields to work around two of its faults on Unix:
// it drops output that is unread at the exit, and it busy-loops while a process does not read its input.
import { readSync, writeSync } from 'node:fs';
import type { Socket } from 'node:net';
import { StringDecoder } from 'node:string_decoder';
import { type IPty, spawn } from 'node-pty';
import { CodemuxError, codeOf, messageOf } from '../../../protocol/errors';
import { platform } from '../platform';
import type { Launch, Size, TerminalInfo } from '../types';

/** More than a kernel buffers for a pty. It stops `drain` when a process writes as fast as it is read. */
const MAX_DRAIN_BYTES = 256 * 1024;
const MAX_QUEUED_INPUT_BYTES = 8 * 1024 * 1024;
const MAX_INPUT_RETRY_MS = 50;

export type Exit = NonNullable<TerminalInfo['exit']>;

interface UnixPty extends IPty {
  fd: number;
  ptsName: string;
  _socket: Socket;
}

interface PtyListener {
  onOutput(data: string): void;
  /** Comes after the last output. */
  onExit(exit: Exit): void;
}

const scratch = Buffer.alloc(64 * 1024);

function spawnOrExplain({ file, args, cwd, env }: Launch, size: Size): IPty {
  const command = platform.command(file, args);
  // node-pty takes a string as already quoted, but with an empty one it leaves the program's path unquoted too.
  const words = command.verbatim && command.args.length > 0 ? command.args.join(' ') : command.args;
  try {
    return spawn(command.file, words, {
      cwd,
      env,
      name: env.TERM ?? 'xterm-256color',
      ...size,
    });
  } catch (error) {
    throw new CodemuxError('unavailable', `${file} could not be started: ${messageOf(error)}`);
  }
}

export class Pty {
  running = true;
  /** Resolves once `pid` is known, and rejects if the process could not start. On Windows that takes a moment. */
  readonly started: Promise<void>;
  private exitCode: number | undefined;
  private readonly pty: IPty;
  /** Null on Windows, and once the descriptor is closed, since its number may then be another file's. */
  private unix: UnixPty | null = null;
  private readonly decoder = new StringDecoder();
  private input: Buffer[] = [];
  private inputBytes = 0;

  constructor(
    launch: Launch,
    size: Size,
    private readonly listener: PtyListener,
  ) {
    this.pty = spawnOrExplain(launch, size);
    if (platform.windowsPty) this.pty.onData(listener.onOutput);
    else this.takeOverReading(this.pty as UnixPty);
    this.pty.onExit(({ exitCode, signal }) => {
      this.running = false;
      this.exitCode = exitCode;
      if (this.pid > 0) listener.onExit({ code: exitCode, signal: signal || null });
    });
    this.started = platform.spawned(this.pty).then(() => {
      if (this.pid > 0) return;
      throw new CodemuxError('unavailable', `${launch.file} could not be started (Windows error ${this.exitCode})`);
    });
  }

  get pid(): number {
    return this.pty.pid;
  }

  /** The pty's device, such as /dev/pts/3. Null once it is closed, since another terminal may then reuse it. */
  get device(): string | null {
    return this.unix?.ptsName ?? null;
  }

  /** The foreground process's name. This takes a system call or two, while its arguments may take a run of `ps`. */
  get foregroundName(): string {
    return this.unix?.process ?? '';
  }

  /** Reads what is waiting, now, even while paused. */
  drain(): void {
    if (!this.unix) return;
    // Reading emits what the stream had buffered, which comes first.
    while (this.unix._socket.read() !== null);
    for (let total = 0; total < MAX_DRAIN_BYTES; ) {
      const length = readWaiting(this.unix.fd);
      if (length === 0) return;
      this.listener.onOutput(this.decoder.write(scratch.subarray(0, length)));
      total += length;
    }
  }

  /** False when the input was dropped, because too much is already waiting to be read. */
  write(data: Buffer): boolean {
    if (this.inputBytes + data.length > MAX_QUEUED_INPUT_BYTES) return false;
    if (this.unix) {
      this.inputBytes += data.length;
      if (this.input.push(data) === 1) this.writeInput(0);
    } else if (this.isWindowsAndRunning) {
      this.pty.write(data);
    }
    return true;
  }

  resize({ cols, rows }: Size): void {
    if (this.unix || this.isWindowsAndRunning) this.pty.resize(cols, rows);
  }

  setPaused(paused: boolean): void {
    if (paused) this.pty.pause();
    else this.pty.resume();
  }

  /** Windows only. Ends every process on the console. */
  closeConsole(): void {
    if (this.isWindowsAndRunning) this.pty.kill();
  }

  private get isWindowsAndRunning(): boolean {
    return !!platform.windowsPty && this.running;
  }

  private takeOverReading(unix: UnixPty): void {
    this.unix = unix;
    const socket = unix._socket;
    // Bytes pass through the stream unchanged, so that one decoder sees both these and the drained ones.
    socket.setEncoding('latin1');
    unix.onData((bytes) => this.listener.onOutput(this.decoder.write(Buffer.from(bytes, 'latin1'))));
    const destroy = socket.destroy.bind(socket);
    socket.destroy = (error) => {
      this.drain();
      this.unix = null;
      return destroy(error);
    };
  }

  private writeInput(waitedMs: number): void {
    let progressed = false;
    try {
      for (let next = this.input[0]; next && this.unix; next = this.input[0]) {
        const written = writeSync(this.unix.fd, next);
        progressed = true;
        this.inputBytes -= written;
        if (written === next.length) this.input.shift();
        else this.input[0] = next.subarray(written);
      }
    } catch (error) {
      if (codeOf(error) === 'EAGAIN') {
        const delay = progressed ? 1 : Math.min(waitedMs * 2 + 1, MAX_INPUT_RETRY_MS);
        // Many small pieces, such as replies to a flood of queries, would make the queue slow.
        if (this.input.length > 1000) this.input = [Buffer.concat(this.input)];
        setTimeout(() => this.writeInput(delay), delay);
        return;
      }
    }
    this.input = [];
    this.inputBytes = 0;
  }
}

function readWaiting(fd: number): number {
  try {
    return readSync(fd, scratch);
  } catch {
    // Nothing is waiting, or the other end has closed.
    return 0;
  }
}
