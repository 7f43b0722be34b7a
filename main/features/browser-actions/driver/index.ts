// The app's end of a driver: the process that runs Playwright for one browser, and ends with it.
import { type ChildProcess, fork } from 'node:child_process';
import { CodemuxError } from '../../../../protocol/errors';
import { oneLine } from '../../../../protocol/text';
import type { CdpTransport } from '../../../browser/relay';
import { Emitter } from '../../../system/emitter';
import type { FromDriver, Step, ToDriver } from './messages';

type Reply = Extract<FromDriver, { id: number }>;

const KEPT_OUTPUT_CHARS = 4000;
const SHOWN_OUTPUT_CHARS = 600;

export class Driver {
  readonly ended = new Emitter();
  private readonly child: ChildProcess;
  private readonly waiting = new Map<number, (reply: Reply | null) => void>();
  private lastId = 0;
  /** Why no step can run any more. */
  private end: string | null = null;

  constructor(
    script: string,
    private readonly transport: CdpTransport,
  ) {
    // PWDEBUG would open Playwright's inspector, and switch its time-outs off.
    const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1', PWDEBUG: undefined };
    this.child = fork(script, { env, execArgv: [], stdio: ['ignore', 'ignore', 'pipe', 'ipc'] });
    let output = '';
    this.child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      output = (output + text).slice(-KEPT_OUTPUT_CHARS);
    });
    const failed = (how: string, printed: string) => {
      const cause = oneLine(printed.replace(/\n\s+at .*/g, ''), SHOWN_OUTPUT_CHARS);
      this.stop(`the process that drives the browser ${how}${cause && `: ${cause}`}`);
    };
    this.child.on('error', (error) => failed('failed', error.message));
    this.child.on('close', (code, signal) => failed(`exited (${signal ?? `code ${code}`})`, output));
    this.child.on('message', (message: FromDriver) => {
      if ('cdp' in message) transport.send(message.cdp);
      else this.waiting.get(message.id)?.(message);
    });
    transport.onmessage = (cdp) => this.send({ cdp });
    transport.onclose = () => this.stop();
  }

  /** Gives the text of a snapshot, and an empty one for the other steps. After `signal` the step does nothing more. */
  async run(targetId: string, step: Step, timeoutMs: number, signal: AbortSignal): Promise<string> {
    signal.throwIfAborted();
    const id = ++this.lastId;
    signal.addEventListener('abort', () => this.waiting.has(id) && this.send({ cancel: id }));
    this.send({ id, targetId, step, timeoutMs });
    const reply = this.end ? null : await new Promise<Reply | null>((resolve) => this.waiting.set(id, resolve));
    this.waiting.delete(id);
    if (!reply) throw new CodemuxError('unavailable', this.end ?? '');
    if (reply.failure) throw new CodemuxError(reply.failure.code, reply.failure.message);
    return reply.snapshot ?? '';
  }

  stop(why = 'the browser stopped during the action; try again'): void {
    if (this.end) return;
    this.end = why;
    this.child.kill('SIGKILL');
    this.transport.close();
    for (const resolve of this.waiting.values()) resolve(null);
    this.ended.emit();
  }

  private send(message: ToDriver): void {
    // A message to a process that has just exited is lost, and `close` says why.
    if (!this.end) this.child.send(message, () => {});
  }
}
