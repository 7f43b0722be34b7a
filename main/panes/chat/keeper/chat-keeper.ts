// The chat keeper's runs, and its end of the connections to apps.
import type { Socket } from 'node:net';
import { CodemuxError, messageOf } from '../../../../protocol/errors';
import { readLines } from '../../../system/lines';
import type { Reply } from '../../../terminals/wire';
import type { Announcement, Methods } from '../../chat-keepers/wire';
import { KeptRun } from './kept-run';

type Method = keyof Methods;
type Params<M extends Method> = Parameters<Methods[M]>[0];
type Result<M extends Method> = ReturnType<Methods[M]>;
type Handlers = { [M in Method]: (params: Params<M>, from: Socket) => Result<M> | Promise<Result<M>> };

interface Request<M extends Method> {
  call?: number;
  method: M;
  params: Params<M>;
}

function send(app: Socket, message: Announcement | Reply): void {
  if (app.writable) app.write(`${JSON.stringify(message)}\n`);
}

export class ChatKeeper {
  private readonly runs = new Map<string, KeptRun>();
  /** The app that follows each run. */
  private readonly followers = new Map<KeptRun, Socket>();
  private readonly apps = new Set<Socket>();
  private idleMs: number | null = null;
  private isSendScheduled = false;

  private readonly handlers: Handlers = {
    configure: ({ idleMs }) => {
      this.idleMs = idleMs;
      for (const run of this.runs.values()) run.restartIdleTimer();
    },
    start: ({ run: id, plan, backlogFile }, app) => {
      const run: KeptRun = new KeptRun(id, plan, backlogFile, {
        idleMs: () => this.idleMs,
        added: () => (this.followers.has(run) ? this.sendSoon() : run.backlogSaver.saveSoon()),
        settled: () => void this.saveIfUnfollowed(run),
      });
      this.runs.set(id, run);
      this.followers.set(run, app);
    },
    attach: ({ run: id }, app) => {
      const run = this.runs.get(id);
      if (run) this.followers.set(run, app);
      run?.journal.markSent();
      send(app, { type: 'backlog', run: id, backlog: run?.backlog() ?? null });
    },
    saved: ({ run, seq }) => this.get(run).forgetThrough(seq),
    prompt: ({ run, turn, prompt }) => this.get(run).prompt(turn, prompt),
    steer: ({ run, id, prompt }) => this.get(run).steer(id, prompt),
    answer: ({ run, request, answer }) => this.get(run).answer(request, answer),
    closeTurn: ({ run, seq }) => this.get(run).closeTurn(seq),
    call: ({ run, method, args }) => this.get(run).call(method, args),
    trustAsking: ({ run }) => this.get(run).trustOffer?.asking() ?? null,
    end: ({ run }) => this.remove(this.get(run)),
    unclaimed: (_, app) =>
      this.unclaimedBy(app).map(({ plan: { terminalId, agent, cwd } }) => ({ terminalId, agent, cwd })),
    endUnclaimed: (_, app) => {
      for (const run of this.unclaimedBy(app)) void this.remove(run);
    },
    endAll: () => this.end({ save: true }),
  };

  constructor(private readonly onMaybeUnneeded: () => void) {}

  get hasNoConnections(): boolean {
    return this.apps.size === 0;
  }

  get isUnneeded(): boolean {
    return this.runs.size === 0 && this.hasNoConnections;
  }

  accept(app: Socket): void {
    this.apps.add(app);
    send(app, { type: 'hello' });
    readLines(app, { onLine: (line) => void this.serve(JSON.parse(line), app) });
    // Every error is followed by `close`.
    app.on('error', () => {});
    app.on('drain', () => this.sendSoon());
    app.on('close', () => {
      this.apps.delete(app);
      for (const [run, follower] of this.followers) {
        if (follower !== app) continue;
        this.followers.delete(run);
        void this.saveIfUnfollowed(run);
      }
      this.onMaybeUnneeded();
    });
  }

  async end({ save }: { save: boolean }): Promise<void> {
    const runs = [...this.runs.values()];
    if (save) for (const run of runs) run.backlogSaver.save();
    await Promise.all(runs.map((run) => this.remove(run)));
  }

  disconnect(): void {
    for (const app of this.apps) app.destroySoon();
  }

  private get(id: string): KeptRun {
    const run = this.runs.get(id);
    if (!run) throw new CodemuxError('not_found', 'the agent is no longer running');
    return run;
  }

  private unclaimedBy(app: Socket): KeptRun[] {
    return [...this.runs.values()].filter((run) => this.followers.get(run) !== app);
  }

  private async remove(run: KeptRun): Promise<void> {
    await run.end();
    this.runs.delete(run.id);
    this.followers.delete(run);
    this.onMaybeUnneeded();
  }

  /** A run that is over needs no keeper once its backlog is on disk. */
  private async saveIfUnfollowed(run: KeptRun): Promise<void> {
    if (run.isOver) await run.end();
    const isWaiting = this.runs.has(run.id) && !this.followers.has(run);
    if (isWaiting && run.backlogSaver.save() && run.isOver) await this.remove(run);
  }

  /** The events of one read from an agent go in one message. */
  private sendSoon(): void {
    if (this.isSendScheduled) return;
    this.isSendScheduled = true;
    queueMicrotask(() => {
      this.isSendScheduled = false;
      // While an app does not read, as when it is frozen, its entries wait in the journal, where they take less room.
      for (const [run, app] of this.followers) if (!app.writableNeedDrain) this.sendEntries(run, app);
    });
  }

  private sendEntries(run: KeptRun, app: Socket): void {
    const entries = run.journal.markSent();
    if (entries.length > 0) send(app, { type: 'entries', run: run.id, entries });
  }

  private async serve<M extends Method>({ call, method, params }: Request<M>, app: Socket): Promise<void> {
    let reply: Reply;
    try {
      // The app's heartbeat relies on this error, and so may a later app that has more methods.
      if (!Object.hasOwn(this.handlers, method)) throw new CodemuxError('not_found', `there is no method ${method}`);
      reply = { type: 'result', call: call ?? 0, result: await this.handlers[method](params, app) };
    } catch (error) {
      const code = error instanceof CodemuxError ? error.code : 'refused';
      if (call === undefined && code !== 'not_found') console.error(new Date().toISOString(), method, error);
      reply = { type: 'failure', call: call ?? 0, code, message: messageOf(error) };
    }
    if (call === undefined) return;
    // The app relies on a reply coming after every earlier event.
    for (const [run, follower] of this.followers) if (follower === app) this.sendEntries(run, app);
    send(app, reply);
  }
}
