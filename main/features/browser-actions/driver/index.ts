// The app's end of a driver: the process that runs Playwright for one browser, and ends with it.
import { type ChildProcess, fork } from 'node:child_process';
import { CodemuxError } from '../../../../protocol/errors';
import type { CdpTransport } from '../../../browser/relay';
import { Emitter } from '../../../system/emitter';
import type { FromDriver, Step, ToDriver } from './messages';

type Reply = Extract<FromDriver, { id: number }>;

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
    this.child = fork(script, { env, execArgv: [], stdio: ['ignore', 'ignore', 'inherit', 'ipc'] });
    const failed = (how: string) => this.stop(`the process that drives the browser ${how}; Codemux's log may say why`);
    this.child.on('error', (error) => failed(`failed (${error.message})`));
    this.child.on('exit', (code, signal) => failed(`exited (${signal ?? `code ${code}`})`));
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
    // A message to a process that has just exited is lost, and `exit` says why.
    if (!this.end) this.child.send(message, () => {});
  }
}
