// One run of ssh, with the relay at its far end.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { codeOf, messageOf } from '../../../protocol/errors';
import { readLines } from '../../system/lines';
import { MAX_UNREAD_BYTES } from '../../system/rpc/text-carrier';
import { type Frame, GREETING, readFrame, writeFrame } from './frames';
import { type Destination, type Failure, failureToStart, sshArguments } from './ssh';

const SAID_KEPT_CHARS = 4000;
/** A shared connection that outlives this ssh may hold its standard error open. */
const LAST_WORDS_MS = 200;

interface Listener {
  greeted(): void;
  frame(frame: Frame): void;
  /** A line of ssh's standard error. */
  said(line: string): void;
  /** Called once, and nothing follows it. */
  ended(failure: Failure): void;
}

export class Tunnel {
  private readonly ssh: ChildProcessWithoutNullStreams;
  /** Runs from the greeting on. Before it, the user may be typing a password. */
  private silence: NodeJS.Timeout | undefined;
  private isOver = false;

  constructor(
    private readonly destination: Destination,
    private readonly listener: Listener,
  ) {
    const { host } = destination;
    // Not detached, so that it can ask its questions on the user's terminal.
    this.ssh = spawn('ssh', sshArguments(destination), { windowsHide: true });
    const { stdin, stdout, stderr } = this.ssh;
    let said = '';
    readLines(stderr, {
      maxBytes: MAX_UNREAD_BYTES,
      onLine(line) {
        said = `${said}${line}\n`.slice(-SAID_KEPT_CHARS);
        listener.said(line);
      },
    });
    readLines(stdout, {
      maxBytes: MAX_UNREAD_BYTES,
      onLine: (line) => this.isOver || this.take(line),
      onTooLong: () => this.end({ problem: `${host} sent a message that is too long` }),
    });
    stdout.on('data', () => this.isOver || this.silence?.refresh());
    // Its exit tells why.
    stdin.on('error', () => {});

    const exited = (code: number | null) =>
      this.end(
        this.silence ? { problem: `the connection to ${host} was closed` } : failureToStart(destination, code, said),
      );
    this.ssh.on('close', exited).on('exit', (code) => setTimeout(exited, LAST_WORDS_MS, code));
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
    clearTimeout(this.silence);
    this.ssh.kill();
    for (const stream of this.ssh.stdio) stream?.destroy();
    this.listener.ended(failure);
  }

  private take(line: string): void {
    if (this.silence) {
      const frame = readFrame(line);
      if (frame) this.listener.frame(frame);
    } else if (line.trimEnd().endsWith(GREETING)) {
      const { host, patienceSeconds } = this.destination;
      const problem = `${host} has not answered for ${patienceSeconds} s`;
      this.silence = setTimeout(() => this.end({ problem }), patienceSeconds * 1000);
      this.listener.greeted();
    }
  }
}
