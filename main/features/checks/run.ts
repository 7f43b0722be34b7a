// One run of a workspace's check, from its place in the queue to its result.
import type { Check } from '../../../protocol/checks';
import { messageOf } from '../../../protocol/errors';
import { asDetail, asTitle, oneLine } from '../../../protocol/text';
import type { Snapshots } from '../../git/snapshots';
import { Emitter } from '../../system/emitter';
import type { ScriptsService } from '../scripts';
import { type Files, filesIn, pathsChanged } from './files';
import { Output } from './output';
import { runCommand } from './process';
import { checkOf, type Result, withoutVerdict } from './results';

const MINUTE_MS = 60_000;
/** Time is counted in ticks and not read from the clock, so the time that the machine sleeps does not count. */
const TICK_MS = 2000;
const SILENT_AFTER_MS = MINUTE_MS;
/** A silent command may still be working, so it is stopped this early only if it holds up another workspace's check. */
const BLOCKS_OTHERS_FOR_MS = 5 * MINUTE_MS;
const TIME_LIMIT_MS = 30 * MINUTE_MS;
const PATHS_NAMED = 3;

export interface RunParts {
  scripts: Pick<ScriptsService, 'read' | 'launchOf'>;
  snapshots: Snapshots;
  /** Tells the processes of this app's checks from all others. */
  marker: string;
}

/** The accepted command, or the result that says why it may not run. Null if the project has no check. */
export async function commandIn({ scripts }: RunParts, folder: string) {
  const { top, found } = await scripts.read(folder);
  if (found.state === 'faulty') return withoutVerdict('fault', asDetail(`The check cannot run: ${found.fault}`));
  if (found.state === 'none' || found.state === 'suggested' || !found.commands.check) return null;
  if (found.state === 'accepted') return { text: found.commands.check, cwd: top };
  return withoutVerdict('unaccepted', asDetail(`The check runs once you accept the commands in ${found.file}.`));
}

function changedDuring(ending: string, paths: string[]): string {
  const more = paths.length > PATHS_NAMED ? ` and ${paths.length - PATHS_NAMED} more` : '';
  const named = paths.slice(0, PATHS_NAMED).map((name) => oneLine(name, 80));
  return [
    `The check ${ending}, but ${named.join(', ') || 'a large file'}${more} changed while it ran.`,
    'If the check itself writes files, have git ignore them, or make it only read.',
  ].join(' ');
}

export class Run {
  readonly changed = new Emitter();
  readonly output = new Output();
  check: Check = checkOf('running', 'waiting', 'The check is queued. Checks run one at a time.');
  command = '';
  /** The files as they were when the command started. */
  files: Files | null = null;
  /** Set once the command has ended by itself. */
  hasPassed: boolean | undefined;
  private readonly stopping = new AbortController();

  constructor(
    private readonly parts: RunParts,
    private readonly workspace: { id: string; path: string },
    private readonly isAwaitedByOthers: () => boolean,
  ) {}

  stop(): void {
    this.stopping.abort();
  }

  /** Resolves, and never rejects, once its processes have ended. Null if there is no check, or after `stop`. */
  async perform(): Promise<Result | null> {
    if (this.stopping.signal.aborted) return null;
    try {
      // The file may have changed while this run waited. Only the text of this reading runs.
      const command = await commandIn(this.parts, this.workspace.path);
      if (!command || 'check' in command) return command;
      this.command = command.text;
      this.show(null, `Running ${asTitle(command.text)}`);
      return await this.execute(command);
    } catch (error) {
      return this.resultOf(checkOf('stale', 'fault', asDetail(`The check has no verdict: ${messageOf(error)}`)), null);
    }
  }

  resultOf(check: Check, files: Files | null): Result {
    return { check, files: files?.id ?? null, command: this.command, output: this.output.current };
  }

  private async execute(command: { text: string; cwd: string }): Promise<Result | null> {
    const { scripts, snapshots, marker } = this.parts;
    const { id, path } = this.workspace;
    const launch = await scripts.launchOf(id, { name: 'check', ...command });
    const before = await filesIn(snapshots, path);
    this.files = before;
    const watch = this.watchForHang();
    const onOutput = (text: string) => {
      watch.heard();
      this.output.add(text);
    };
    const exit = await runCommand(launch, { marker, stop: this.stopping.signal, onOutput }).finally(watch.end);
    this.output.end();
    const { reason } = this.stopping.signal;
    const isOverLimit = typeof reason === 'string';
    if (exit === null)
      return isOverLimit ? this.resultOf({ ...checkOf('stale', 'fault', reason), can_send: true }, before) : null;

    this.hasPassed = exit === 0;
    const how = typeof exit === 'string' ? `was ended by ${exit}` : `failed with exit code ${exit}`;
    const ending = exit === 0 ? 'passed' : how;
    const after = await filesIn(snapshots, path);
    const stale = (reason: Check['reason'], message: string) =>
      this.resultOf({ ...checkOf('stale', reason, message), can_send: exit !== 0 }, after);
    if (!before || !after)
      return stale('changed', `The check ${ending}. Outside a git repository, later edits cannot be noticed.`);
    if (before.id !== after.id)
      return stale('changed_during', changedDuring(ending, await pathsChanged(snapshots, before, after)));
    return this.resultOf(checkOf(exit === 0 ? 'passed' : 'failed', null, `The check ${ending}.`), after);
  }

  /** Nothing can prove that a command hangs, so this reports silence first, and stops the command only much later. */
  private watchForHang() {
    const { message: usual } = this.check;
    const advice = 'It must end by itself, with no watch mode and no question.';
    let [totalMs, silentMs] = [0, 0];
    const timer = setInterval(() => {
      totalMs += TICK_MS;
      silentMs += TICK_MS;
      const stopAfter = (what: string) => this.stopping.abort(`The check was stopped after ${what}. ${advice}`);
      if (totalMs >= TIME_LIMIT_MS) stopAfter(`${TIME_LIMIT_MS / MINUTE_MS} minutes`);
      else if (silentMs >= BLOCKS_OTHERS_FOR_MS && this.isAwaitedByOthers())
        stopAfter(`${Math.floor(silentMs / MINUTE_MS)} silent minutes, because other checks were waiting`);
      else if (silentMs >= SILENT_AFTER_MS) this.show('silent', `The check prints nothing, and may hang. ${advice}`);
      else this.show(null, usual);
    }, TICK_MS);
    const heard = () => {
      silentMs = 0;
    };
    return { heard, end: () => clearInterval(timer) };
  }

  private show(reason: Check['reason'], message: string): void {
    if (reason === this.check.reason) return;
    this.check = { ...this.check, reason, message, ...(this.check.reason === 'waiting' && { since: Date.now() }) };
    this.changed.emit();
  }
}
