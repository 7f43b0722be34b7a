// One run of ssh, with the relay at its remote end.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { codeOf, messageOf } from '../../../protocol/errors';
import { readLines } from '../../system/lines';
import { MAX_UNREAD_BYTES } from '../../system/rpc/text-carrier';
import { type Frame, READY_LINE, readFrame, writeFrame } from './frames';
import { type Destination, type Failure, failureToStart, sshArguments } from './ssh';

const STDERR_KEPT_CHARS = 4000;
/** How long to wait for stderr after ssh exits. A shared connection (ControlMaster) may hold it open for good. */
const STDERR_GRACE_MS = 200;

interface Listener {
  ready(): void;
  frame(frame: Frame): void;
  /** A line of ssh's standard error. */
  stderrLine(line: string): void;
  /** Called once, when ssh has ended. No other callback is called afterwards. */
  ended(failure: Failure): void;
}

export class Tunnel {
  private readonly ssh: ChildProcessWithoutNullStreams;
  /** Starts when the relay is ready. Before that, the user may be typing a password. */
  private idleTimeout: NodeJS.Timeout | undefined;
  private isOver = false;

  constructor(
    private readonly destination: Destination,
    private readonly listener: Listener,
  ) {
    const { host } = destination;
    // ssh is not detached, so that it can prompt on the user's terminal.
    this.ssh = spawn('ssh', sshArguments(destination), { windowsHide: true });
    const { stdin, stdout, stderr } = this.ssh;
    let stderrTail = '';
    readLines(stderr, {
      maxBytes: MAX_UNREAD_BYTES,
      onLine(line) {
        stderrTail = `${stderrTail}${line}\n`.slice(-STDERR_KEPT_CHARS);
        listener.stderrLine(line);
      },
    });
    readLines(stdout, {
      maxBytes: MAX_UNREAD_BYTES,
      onLine: (line) => this.isOver || this.handleLine(line),
      onTooLong: () => this.end({ problem: `${host} sent a message that is too long` }),
    });
    stdout.on('data', () => this.isOver || this.idleTimeout?.refresh());
    // A write fails once ssh has exited, and the exit handler reports why.
    stdin.on('error', () => {});

    const exited = (code: number | null) =>
      this.end(
        this.idleTimeout
          ? { problem: `the connection to ${host} was closed` }
          : failureToStart(destination, code, stderrTail),
      );
    this.ssh.on('close', exited).on('exit', (code) => setTimeout(exited, STDERR_GRACE_MS, code));
    this.ssh.on('error', (error) => {
      const isMissing = codeOf(error) === 'ENOENT';
      this.end({ problem: isMissing ? 'ssh is not on the PATH; install the OpenSSH client' : messageOf(error) });
    });
  }

  send(frame: Frame): void {
    this.ssh.stdin.write(writeFrame(frame));
  }

  end(failure: Failure): void {
    if (this.isOver) return;
    this.isOver = true;
    clearTimeout(this.idleTimeout);
    this.ssh.kill();
    for (const stream of this.ssh.stdio) stream?.destroy();
    this.listener.ended(failure);
  }

  private handleLine(line: string): void {
    if (this.idleTimeout) {
      const frame = readFrame(line);
      if (frame) this.listener.frame(frame);
    } else if (line.trimEnd().endsWith(READY_LINE)) {
      const { host, timeoutSeconds } = this.destination;
      const problem = `${host} has not answered for ${timeoutSeconds} s`;
      this.idleTimeout = setTimeout(() => this.end({ problem }), timeoutSeconds * 1000);
      this.listener.ready();
    }
  }
}
