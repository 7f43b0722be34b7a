// The only place that starts git. It decides git's environment, its time limit and the wording of its failures.
// To read a repository without running any program that the repository names, use `Repository`, which builds on this.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { CodemuxError, codeOf } from '../../protocol/errors';
import { shellQuote } from '../../protocol/text';
import { isFolder } from '../system/files';
import { signalGroup } from '../system/processes/signals';

type Environment = Record<string, string>;

const TIME_LIMIT_MS = 60_000;
/** A program that a hook leaves running keeps git's standard error open, so its end is awaited only this long. */
const STDERR_GRACE_MS = 200;
/** An interrupted hook has this long to clean up. lint-staged, for one, has files to put back. */
const INTERRUPT_GRACE_MS = 3000;

/**
 * The user's variables that say where git and its settings are, who the user is, and how to reach a remote.
 * All other `GIT_*` variables are dropped: they could point git at another repository, or change what it prints.
 */
const KEPT_GIT_VARIABLES =
  /^GIT_(CONFIG_|EXEC_PATH|CEILING_|DISCOVERY_|AUTHOR_|COMMITTER_|SSH|SSL_|HTTP_|PROXY_|ASKPASS|ALLOW_PROTOCOL|LFS_)/i;

const FIXED_VARIABLES = {
  // Git's messages are matched in English. `LC_ALL=C` would also take UTF-8 away from the user's hooks.
  LANGUAGE: 'en',
  // Otherwise `git status` locks the index, and an agent's own git command can fail on that lock.
  GIT_OPTIONAL_LOCKS: '0',
  GIT_TERMINAL_PROMPT: '0',
};

export interface RunOptions {
  /** Settings for this run alone, each as `name=value`. */
  settings?: string[];
  variables?: Environment;
  input?: Buffer;
  /** Git is stopped once it has printed more than this, and the output so far is the result. */
  maxBytes?: number;
  /** A minute by default. `Infinity` is for a checkout, which may download files and run the user's hooks. */
  timeLimitMs?: number;
  /** With `timeLimitMs`, the pid is also that of git's process group. */
  onSpawn?(pid: number): void;
}

interface LoggedOptions extends Pick<RunOptions, 'variables' | 'input'> {
  /** Gets all that git and its hooks print. */
  logFile: string;
  /** Interrupts git and its hooks, as Ctrl+C would. */
  signal: AbortSignal;
}

/** Where the parts of a repository are, as seen from one folder in it. */
export interface RepositoryLocation {
  /** The main checkout, also from a worktree. For a bare clone, the folder of the clone. */
  root: string;
  /** The top of the checkout that holds the folder. Null in a bare clone. */
  top: string | null;
  /** The git folder of that checkout. */
  gitFolder: string;
  /** The git folder that all worktrees share. */
  commonFolder: string;
}

function causeIn(stderr: string): string {
  const foreign = stderr.match(/dubious ownership in repository at '(.*)'$/m)?.[1];
  if (foreign) {
    const remedy = `git config --global --add safe.directory ${shellQuote(foreign)}`;
    return `git does not trust ${foreign}, which belongs to another user; if you trust it, run: ${remedy}`;
  }
  const missing = stderr.match(/^fatal: not a git repository: (.*)$/m)?.[1];
  if (missing) return `the git folder ${missing} is gone; if the repository has moved, run git worktree repair there`;
  const cause = stderr.match(/^fatal: (.*)$/m)?.[1] ?? stderr.match(/^error: (.*)$/m)?.[1] ?? stderr.trim();
  return `git: ${cause || 'it failed and gave no reason'}`;
}

/** Git ran, and failed. */
export class GitError extends CodemuxError {
  constructor(
    readonly stderr: string,
    readonly stdout: Buffer[] = [],
  ) {
    super('refused', causeIn(stderr));
  }
}

const startFailure = (error: unknown) =>
  codeOf(error) === 'ENOENT' ? new CodemuxError('unavailable', 'git is not installed; install it') : error;

function mayBeInRepository(folder: string): boolean {
  const has = (name: string) => existsSync(path.join(folder, name));
  const parent = path.dirname(folder);
  return has('.git') || (has('HEAD') && has('objects')) || (parent !== folder && mayBeInRepository(parent));
}

export class Git {
  private readonly environment: Promise<Environment>;

  constructor(userEnvironment: Promise<Environment>) {
    const isKept = ([name]: [string, string]) => !/^GIT_/i.test(name) || KEPT_GIT_VARIABLES.test(name);
    this.environment = userEnvironment.then((all) => Object.fromEntries(Object.entries(all).filter(isKept)));
  }

  /** The user's hooks and filters apply, unless `settings` turns them off. */
  async bytes(folder: string, args: string[], options: RunOptions = {}): Promise<Buffer> {
    const { input, maxBytes = Infinity, timeLimitMs = TIME_LIMIT_MS } = options;
    const { flags, env } = await this.invocation(folder, options);
    // The commands with a limit of their own are those that may start ssh. A detached process has no terminal, so ssh
    // cannot wait there for a password, and it has its own process group, so ssh is stopped together with git.
    const detached = options.timeLimitMs !== undefined && process.platform !== 'win32';
    const child = spawn('git', [...flags, ...args], { env, detached, windowsHide: true });
    const timers: NodeJS.Timeout[] = [];
    return new Promise<Buffer>((resolve, reject) => {
      const output: Buffer[] = [];
      let outputBytes = 0;
      let stderr = '';
      const finish = () =>
        child.exitCode === 0 || outputBytes > maxBytes
          ? resolve(Buffer.concat(output))
          : reject(new GitError(stderr, output));
      child.on('error', (error) => reject(startFailure(error)));
      child.on('close', finish);
      child.on('exit', () => timers.push(setInterval(() => child.stdout.closed && finish(), STDERR_GRACE_MS)));
      child.stdout.on('data', (chunk: Buffer) => {
        output.push(chunk);
        outputBytes += chunk.length;
        if (outputBytes > maxBytes) child.kill();
      });
      child.stderr.setEncoding('utf8').on('data', (chunk) => (stderr += chunk));
      // Git may exit without reading its input. Its exit code then says whether it failed.
      child.stdin.on('error', () => {}).end(input);
      if (child.pid) options.onSpawn?.(child.pid);
      if (timeLimitMs === Infinity) return;
      const stop = () => {
        if (!(detached && child.pid && signalGroup(child.pid, 'SIGTERM'))) child.kill();
        const limit = timeLimitMs === TIME_LIMIT_MS ? 'a minute' : `${timeLimitMs / 1000} s`;
        reject(new CodemuxError('timeout', `git took more than ${limit} in ${folder}, and was stopped`));
      };
      timers.push(setTimeout(stop, timeLimitMs));
    }).finally(() => timers.forEach(clearTimeout));
  }

  /**
   * For a commit, a merge or a push. Resolves to whether it succeeded. Git writes to a file and not to a pipe, so that it
   * finishes its work even if the app is killed meanwhile.
   */
  async runLogged(folder: string, args: string[], options: LoggedOptions): Promise<boolean> {
    const { logFile, input, signal } = options;
    const { flags, env } = await this.invocation(folder, options);
    if (signal.aborted) return false;
    const log = openSync(logFile, 'a');
    const detached = process.platform !== 'win32';
    const child = spawn('git', [...flags, ...args], { env, detached, windowsHide: true, stdio: ['pipe', log, log] });
    closeSync(log);
    child.stdin?.on('error', () => {}).end(input);
    const interrupt = () => {
      const { pid = 0 } = child;
      if (signalGroup(pid, 'SIGINT')) setTimeout(() => signalGroup(pid, 'SIGKILL'), INTERRUPT_GRACE_MS).unref();
      else child.kill();
    };
    signal.addEventListener('abort', interrupt);
    try {
      const [exitCode] = await once(child, 'exit');
      return exitCode === 0;
    } catch (error) {
      throw startFailure(error);
    } finally {
      signal.removeEventListener('abort', interrupt);
    }
  }

  /** The output as text, without its final newline. */
  async run(folder: string, args: string[], options?: RunOptions): Promise<string> {
    return (await this.bytes(folder, args, options)).toString().replace(/\n$/, '');
  }

  /** For a command that ends each item with NUL. */
  async list(folder: string, args: string[], options?: RunOptions): Promise<string[]> {
    return (await this.run(folder, args, options)).split('\0').filter(Boolean);
  }

  /** Null outside a repository. Rejects, with the cause, in a repository that git refuses to open. */
  async locate(folder: string): Promise<RepositoryLocation | null> {
    // Starting git blocks this process for milliseconds, and this is called after most events of an agent.
    if (!isFolder(folder)) return null;
    const real = realpathSync.native(folder);
    if (!mayBeInRepository(real)) return null;
    // `--show-toplevel` would fail in a bare clone.
    const query = ['rev-parse', '--absolute-git-dir', '--git-common-dir', '--is-inside-work-tree', '--show-cdup'];
    const answer = await this.run(real, query).catch((error) => {
      if (error instanceof GitError && /not a git repository \(or/.test(error.stderr)) return '';
      throw error;
    });
    const [own, common, isInCheckout, upToTop = ''] = answer.split('\n');
    if (!own || !common) return null;
    const [gitFolder, commonFolder] = [path.resolve(own), path.resolve(real, common)];
    const top = isInCheckout === 'true' ? path.resolve(real, upToTop) : null;
    const root = top && gitFolder === commonFolder ? top : await this.mainCheckoutOf(commonFolder);
    return { root, top, gitFolder, commonFolder };
  }

  /** Like `locate`, but also null in a repository that git refuses to open. */
  repositoryOf(folder: string): Promise<RepositoryLocation | null> {
    return this.locate(folder).catch((error) => {
      if (codeOf(error) === 'timeout') throw error;
      return null;
    });
  }

  private async invocation(folder: string, { settings = [], variables }: Pick<RunOptions, 'settings' | 'variables'>) {
    // The file monitor is a program that the repository names, and no command here needs it.
    const flags = ['core.fsmonitor=false', ...settings].flatMap((setting) => ['-c', setting]);
    return { flags: ['-C', folder, ...flags], env: { ...(await this.environment), ...FIXED_VARIABLES, ...variables } };
  }

  private async mainCheckoutOf(commonFolder: string): Promise<string> {
    const parent = path.dirname(commonFolder);
    if (path.basename(commonFolder) === '.git') return parent;
    // A submodule's git folder names its checkout.
    const setting = ['config', '--file', path.join(commonFolder, 'config'), 'core.worktree'];
    const named = await this.run(parent, setting).catch(() => '');
    if (named) return path.resolve(commonFolder, named);
    // A common layout keeps a bare clone in `PROJECT/.bare`, and a file `PROJECT/.git` that points at it.
    const linked = await this.run(parent, ['rev-parse', '--resolve-git-dir', '.git']).catch(() => '');
    return linked && path.resolve(parent, linked) === commonFolder ? parent : commonFolder;
  }
}
