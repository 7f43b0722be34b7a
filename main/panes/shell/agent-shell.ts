// Starts an agent as the user's shell would in that folder: through the user's function or alias of that name, and with
// what the start-up files and prompt hooks set there.
import { rmSync } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import type { HomePaths } from '../../system/home';
import { newId } from '../../system/ids';
import type { Launch } from '../../terminals/types';
import { findExecutable, findProgram } from '../environment';
import { shellName } from '../environment/shells';
import { dialectOf } from './dialects';
import { type FirstCommand, launchWithFirstCommand } from './first-command';
import { inspectShell, type ShellState, type UserShell, writeCaller } from './scripted-shell';

type Variables = Record<string, string>;
type Place = { cwd: string; env: Variables };

/** A folder's hooks may take a while, as when direnv loads a Nix shell. */
const FOLDER_TIME_LIMIT_MS = 20_000;
/** The list of installed agents waits this long at most. */
const HOME_TIME_LIMIT_MS = 5000;

const START_PREFIX = 'start-';
const START_FILES_KEPT_MS = 24 * 60 * 60 * 1000;

/** The launch of a shell that has yet to run its first command, which waits in `folder`. */
export interface ShellLaunch extends Launch {
  folder: string;
}

export class AgentShell {
  private atHome: { key: string; state: Promise<ShellState> } | undefined;

  constructor(
    private readonly paths: Pick<HomePaths, 'shell'>,
    private readonly paneShell: () => string,
  ) {}

  async inspect(names: string[], place: Place, timeLimitMs = FOLDER_TIME_LIMIT_MS): Promise<ShellState> {
    const shell = this.shell(place.env);
    return shell ? inspectShell(shell, { ...place, names, timeLimitMs }) : { env: place.env, definitions: new Map() };
  }

  /** Those of these commands that a shell in the home folder can run. The shell is asked only once. */
  async installed(names: string[], env: Variables): Promise<string[]> {
    const key = [this.paneShell(), ...names].join('\0');
    if (this.atHome?.key !== key)
      this.atHome = { key, state: this.inspect(names, { cwd: homedir(), env }, HOME_TIME_LIMIT_MS) };
    const state = await this.atHome.state;
    return names.filter((name) => findExecutable(name, env) || canRun(name, state));
  }

  async canRun(name: string, place: Place): Promise<boolean> {
    return canRun(name, await this.inspect([name], place));
  }

  /**
   * An executable that runs `name` as the user's shell would, for use without a shell prompt, as in a chat. Null if the
   * shell has no such command.
   */
  async programFor(
    name: string,
    place: Place,
    skipsFunctions = false,
  ): Promise<{ file: string; env: Variables } | null> {
    const { env, definitions } = await this.inspect([name], place);
    const shell = this.shell(place.env);
    if (shell && definitions.has(name) && !skipsFunctions)
      return { file: writeCaller(shell, name, place.env, path.join(this.paths.shell, 'callers')), env: place.env };
    const file = findProgram(name, place.cwd, env);
    return file ? { file, env } : null;
  }

  /** A program that has the shell evaluate its argument, which may call the user's functions. Only bash and zsh have one. */
  evaluator(env: Variables): string | null {
    const shell = this.shell(env);
    if (!shell || !['bash', 'zsh'].includes(shellName(shell.file))) return null;
    return writeCaller(shell, 'eval', env, path.join(this.paths.shell, 'callers'));
  }

  /** An interactive shell that runs the command at its first prompt. Null if that shell, or a full disk, prevents it. */
  launchAtPrompt(first: FirstCommand, place: Place, shellFile = this.paneShell()): ShellLaunch | null {
    const shell = this.shell(place.env, shellFile);
    const folder = path.join(this.paths.shell, newId(START_PREFIX));
    try {
      const launch = shell && launchWithFirstCommand(shell, first, { ...place, folder });
      return launch && { ...launch, folder };
    } catch {
      rmSync(folder, { recursive: true, force: true });
      return null;
    }
  }

  /** Deletes the files of old launches, which an app that quit meanwhile has left. */
  async sweep(): Promise<void> {
    const names = await readdir(this.paths.shell).catch(() => []);
    for (const name of names.filter((each) => each.startsWith(START_PREFIX))) {
      const folder = path.join(this.paths.shell, name);
      const { mtimeMs = Infinity } = (await stat(folder).catch(() => null)) ?? {};
      if (mtimeMs < Date.now() - START_FILES_KEPT_MS) await rm(folder, { recursive: true, force: true });
    }
  }

  private shell(env: Variables, name = this.paneShell()): UserShell | null {
    const [file, dialect] = [findExecutable(name, env), dialectOf(name)];
    return file && dialect ? { file, dialect } : null;
  }
}

const canRun = (name: string, { env, definitions }: ShellState) => definitions.has(name) || !!findExecutable(name, env);
