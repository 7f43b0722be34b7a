// Decides when each workspace's check runs, runs them one at a time, and keeps what each card says true.
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Check, ChecksByWorkspace } from '../../../protocol/checks';
import { CodemuxError } from '../../../protocol/errors';
import { COMMANDS_FILE, isSetUp } from '../../../protocol/project-commands';
import { Emitter } from '../../system/emitter';
import { Queue } from '../../system/queue';
import type { FolderWatch } from '../../workspaces/folder-watch';
import type { Workspace } from '../../workspaces/layout';
import type { LayoutStore } from '../../workspaces/layout-store';
import type { TurnsService } from '../turns';
import { CurrentFiles } from './files';
import { endCheckProcesses } from './process';
import { checkOf, type Records, type Result, resultFor, wasBlocked, withoutVerdict, withResult } from './results';
import { commandIn, Run, type RunParts } from './run';

/** Quitting does not wait longer for a run that is stuck in git or in the user's shell. */
const ENDS_WITHIN_MS = 5000;

interface Parts extends RunParts {
  layout: Pick<LayoutStore, 'current'>;
  folders: Pick<FolderWatch, 'versionOf'>;
  turns: Pick<TurnsService, 'isAgentWorkingIn'>;
  records: Records;
}

export interface Job {
  run: Run;
  /** Someone asked for this run, so it goes on while an agent works. */
  isRequested: boolean;
  /** How many callers wait for the verdict. Infinite if the run is wanted without them. */
  waiters: number;
  /** A turn has changed files since this run started. */
  isOutdated: boolean;
  verdict: Promise<Check>;
  end(verdict: Check): void;
}

export class Checks {
  readonly changed = new Emitter();
  /** A run that no caller waited for has ended or could not start. `before` is the workspace's result before it. */
  readonly reported = new Emitter<{ workspace: Workspace; check: Check; before: Check | undefined }>();
  /** A workspace is absent until its files have been read, so no saved verdict is shown on trust. */
  latest: ChecksByWorkspace = {};
  private readonly jobs = new Map<string, Job>();
  private readonly queue = new Queue();
  /** The run whose processes may exist, also after its job has ended. */
  private current: { id: string; over: Promise<unknown> } | undefined;
  private readonly files: CurrentFiles;
  private isClosed = false;

  constructor(private readonly parts: Parts) {
    this.files = new CurrentFiles(parts.snapshots, parts.folders);
    const wasCutOff = parts.layout.current.workspaces.some(({ id }) => parts.records.of(id).due);
    if (wasCutOff) void this.queue.run(() => endCheckProcesses(parts.marker));
  }

  /** Compares the files as they are now with those that were checked. */
  async stateOf(id: string): Promise<Check | null> {
    const workspace = this.find(id);
    if (!workspace) return null;
    const { due, results } = this.parts.records.of(id);
    if (!this.jobs.has(id) && (due || results.length > 0)) await this.files.refresh(workspace.path);
    this.publish(id);
    return this.latest[id] ?? null;
  }

  async resultOf(id: string): Promise<Result | null> {
    await this.stateOf(id);
    const run = this.jobs.get(id)?.run;
    return run ? run.resultOf(run.check, null) : this.savedResult(id);
  }

  /** Calls for a run, after a turn has changed the workspace's files or once a blocked command may run. */
  async markDue(id: string, paneId?: string): Promise<void> {
    const workspace = this.find(id);
    const command = workspace && (await commandIn(this.parts, workspace.path).catch(() => undefined));
    if (command === undefined || this.isClosed) return;
    const job = this.jobs.get(id);
    if (job) Object.assign(job, { isOutdated: true, waiters: Infinity });
    if (!command) return job ? undefined : this.forget(id);
    if (paneId) this.parts.records.update(id, { pane_id: paneId });
    if ('check' in command && !job) return this.save(id, command, { isReported: true });
    this.parts.records.update(id, { due: true });
    this.reconsider();
    await this.stateOf(id);
  }

  /**
   * Compares the saved results with the project's command as it is now. A worktree may take that from the main checkout,
   * so it can change while the worktree's files stay the same.
   */
  async reviewCommand(id: string): Promise<void> {
    const { records } = this.parts;
    const workspace = records.of(id).results.length > 0 && this.find(id);
    const command = workspace ? await commandIn(this.parts, workspace.path).catch(() => undefined) : undefined;
    const { due, results } = records.of(id);
    const [last] = results;
    if (last && command !== undefined && !this.isClosed) {
      const obstacle = command && 'check' in command ? command.check.message : null;
      const text = command && 'text' in command ? command.text : null;
      if (wasBlocked(last)) {
        if (!due && obstacle !== last.check.message) return this.markDue(id);
      } else if (text && results.some((one) => one.command && one.command !== text))
        records.update(id, { results: [withoutVerdict('changed', 'The command has changed since the check ran.')] });
    }
    await this.stateOf(id);
  }

  /** Starts the runs that are due, and ends those whose workspace has closed or whose files an agent is changing. */
  reconsider(): void {
    if (this.isClosed) return;
    const { layout, records, turns } = this.parts;
    for (const [id, job] of this.jobs) {
      const workspace = this.find(id);
      if (!workspace) this.cancel(id, 'The check was stopped, because its workspace was closed.');
      else if (!job.isRequested && turns.isAgentWorkingIn(workspace.path)) this.cancel(id, 'An agent began a turn.');
    }
    for (const id of Object.keys(this.latest)) if (!this.find(id)) this.publish(id);
    for (const workspace of layout.current.workspaces) {
      const { id, path, setup } = workspace;
      if (records.of(id).due && !this.jobs.has(id) && isSetUp(setup) && !turns.isAgentWorkingIn(path))
        this.enqueue(workspace, { isRequested: false, waiters: Infinity });
    }
  }

  /** Starts a run for the user or an agent, or joins one that is on the same files. Rejects if none may run. */
  async request(workspace: Workspace): Promise<Job> {
    const { id, path, setup } = workspace;
    if (!isSetUp(setup))
      throw new CodemuxError('refused', `the set-up of ${id} has not passed; let it finish, or skip it`);
    const command = await commandIn(this.parts, path);
    if (!command) throw new CodemuxError('not_found', `the project has no check; add "check" to its ${COMMANDS_FILE}`);
    if ('check' in command) {
      if (!this.jobs.has(id)) await this.save(id, command, { isReported: false });
      const cli = 'the user can review them in the window, or with codemux trust';
      const { reason, message } = command.check;
      throw new CodemuxError('refused', message.replace(/\.$/, ''), reason === 'unaccepted' ? { cli } : undefined);
    }
    const files = await this.files.refresh(path);
    if (this.isClosed || !this.find(id)) throw new CodemuxError('not_found', `${id} has been closed`);
    const started = this.jobs.get(id)?.run.files;
    if (started && started.id !== files) this.cancel(id, 'The check was started again, on newer files.');
    this.parts.records.update(id, { due: true });
    const job = this.jobs.get(id) ?? this.enqueue(workspace, { isRequested: true, waiters: 0 });
    job.isRequested = true;
    return job;
  }

  /** Resolves once its processes have ended. */
  async stop(id: string): Promise<void> {
    const run = this.jobs.get(id)?.run;
    if (!run && !this.parts.records.of(id).due) return;
    const check = checkOf('stale', 'stopped', 'The check was stopped.');
    const stopped = { command: '', output: '', ...run?.resultOf(check, null), check, files: null };
    this.cancel(id, check.message);
    await Promise.all([this.save(id, stopped, { isReported: false }), this.processesEnded(id)]);
  }

  async processesEnded(id: string): Promise<void> {
    if (this.current?.id === id) await this.current.over;
  }

  /** The runs stay due, and start again with the app. */
  async close(): Promise<void> {
    this.isClosed = true;
    for (const id of this.jobs.keys()) this.cancel(id, 'The check was stopped, because Codemux quit.');
    await Promise.race([this.queue.idle, sleep(ENDS_WITHIN_MS, null, { ref: false })]);
  }

  forget(id: string): void {
    const { due, results } = this.parts.records.of(id);
    if (!due && results.length === 0) return;
    this.parts.records.remove(id);
    this.publish(id);
  }

  private find(id: string): Workspace | undefined {
    return this.parts.layout.current.workspaces.find((workspace) => workspace.id === id);
  }

  private enqueue(workspace: Workspace, wanted: Pick<Job, 'isRequested' | 'waiters'>): Job {
    const { id } = workspace;
    const run = new Run(this.parts, workspace, () => this.jobs.size > 1);
    let end: Job['end'] = () => {};
    const verdict = new Promise<Check>((resolve) => {
      end = resolve;
    });
    const job = { ...wanted, run, isOutdated: false, verdict, end };
    this.jobs.set(id, job);
    run.changed.on(() => this.publish(id));
    this.publish(id);
    void this.perform(workspace, job);
    return job;
  }

  private async perform(workspace: Workspace, job: Job): Promise<void> {
    const { id } = workspace;
    const { run } = job;
    const passed = job.isRequested ? undefined : await this.passAlready(workspace);
    const inQueue = () => {
      job.isOutdated = false;
      const over = run.perform();
      this.current = { id, over };
      return over;
    };
    const result = passed && !job.isRequested ? passed : await this.queue.run(inQueue);
    await this.files.refresh(workspace.path);
    if (this.jobs.get(id) !== job) return;
    this.jobs.delete(id);
    if (result) {
      const isReported = job.waiters === Infinity && !job.isOutdated;
      void this.save(id, result, { isReported, overruled: run.files?.id ?? result.files, due: job.isOutdated });
    } else this.forget(id);
    const check = result?.check ?? checkOf('stale', 'fault', `${COMMANDS_FILE} has no check any more.`);
    // Outside a repository no verdict lasts, but the caller still gets the one of this run.
    const state = run.hasPassed === undefined || run.files ? check.state : run.hasPassed ? 'passed' : 'failed';
    job.end({ ...check, state });
    this.reconsider();
  }

  /** An agent may have run the check itself, as the last step of its turn. */
  private async passAlready({ id, path }: Workspace): Promise<Result | undefined> {
    const [last] = this.parts.records.of(id).results;
    if (last?.check.state !== 'passed' || last.files !== (await this.files.refresh(path))) return undefined;
    const command = await commandIn(this.parts, path).catch(() => null);
    return command && 'text' in command && command.text === last.command ? last : undefined;
  }

  /** Ends a job without a result. Its run stays due. */
  private cancel(id: string, why: string): void {
    const job = this.jobs.get(id);
    if (!job) return;
    this.jobs.delete(id);
    job.run.stop();
    job.end(checkOf('stale', 'stopped', why));
    if (!this.isClosed) void this.stateOf(id);
  }

  private async save(
    id: string,
    result: Result,
    { isReported, overruled = null, due = false }: { isReported: boolean; overruled?: string | null; due?: boolean },
  ): Promise<void> {
    const { results } = this.parts.records.of(id);
    this.parts.records.update(id, { due, results: withResult(results, result, overruled) });
    const [check, workspace] = [await this.stateOf(id), this.find(id)];
    if (isReported && check && workspace) this.reported.emit({ workspace, check, before: results[0]?.check });
  }

  private savedResult(id: string): Result | null {
    const workspace = this.find(id);
    const files = workspace && this.files.lastIn(workspace.path);
    return files === undefined ? null : resultFor(this.parts.records.of(id), files);
  }

  private publish(id: string): void {
    const check = this.jobs.get(id)?.run.check ?? this.savedResult(id)?.check;
    if (isDeepStrictEqual(check, this.latest[id])) return;
    const { [id]: _, ...others } = this.latest;
    this.latest = check ? { ...others, [id]: check } : others;
    this.changed.emit();
  }
}
