// The only place that starts git. It decides git's environment, its time limit and the wording of its failures.
// To read a repository without running any program that the repository names, use `Repository`, which builds on this.
import { spawn } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { CodemuxError, codeOf } from '../../protocol/errors';
import { isFolder } from '../system/files';

type Environment = Record<string, string>;

const TIME_LIMIT_MS = 60_000;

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
  /** For a checkout, which may download files and run the user's hooks for as long as they take. */
  noTimeLimit?: boolean;
}

function isBelowDotGit(folder: string): boolean {
  const parent = path.dirname(folder);
  return existsSync(path.join(folder, '.git')) || (parent !== folder && isBelowDotGit(parent));
}

function failureOf(stderr: string): CodemuxError {
  const cause = stderr.match(/^fatal: (.*)$/m)?.[1] ?? stderr.match(/^error: (.*)$/m)?.[1] ?? stderr.trim();
  return new CodemuxError('refused', `git: ${cause || 'it failed and gave no reason'}`);
}

export class Git {
  private readonly environment: Promise<Environment>;

  constructor(userEnvironment: Promise<Environment>) {
    const isKept = ([name]: [string, string]) => !/^GIT_/i.test(name) || KEPT_GIT_VARIABLES.test(name);
    this.environment = userEnvironment.then((all) => Object.fromEntries(Object.entries(all).filter(isKept)));
  }

  /** The user's hooks and filters apply, unless `settings` turns them off. */
  async bytes(folder: string, args: string[], options: RunOptions = {}): Promise<Buffer> {
    const { settings = [], variables, input, maxBytes = Infinity, noTimeLimit = false } = options;
    const env = { ...(await this.environment), ...FIXED_VARIABLES, ...variables };
    // The file monitor is a program that the repository names, and no command here needs it.
    const flags = ['core.fsmonitor=false', ...settings].flatMap((setting) => ['-c', setting]);
    // A detached process has no terminal, so an ssh that git starts cannot wait there for a password for ever.
    const detached = noTimeLimit && process.platform !== 'win32';
    const child = spawn('git', ['-C', folder, ...flags, ...args], { env, detached, windowsHide: true });
    let timer: NodeJS.Timeout | undefined;
    return new Promise<Buffer>((resolve, reject) => {
      const output: Buffer[] = [];
      let outputBytes = 0;
      let stderr = '';
      child.on('error', (error) =>
        reject(
          codeOf(error) === 'ENOENT' ? new CodemuxError('unavailable', 'git is not installed; install it') : error,
        ),
      );
      child.on('close', (code) =>
        code === 0 || outputBytes > maxBytes ? resolve(Buffer.concat(output)) : reject(failureOf(stderr)),
      );
      child.stdout.on('data', (chunk: Buffer) => {
        output.push(chunk);
        outputBytes += chunk.length;
        if (outputBytes > maxBytes) child.kill();
      });
      child.stderr.setEncoding('utf8').on('data', (chunk) => (stderr += chunk));
      // Git may exit without reading its input. Its exit code then says whether it failed.
      child.stdin.on('error', () => {}).end(input);
      if (noTimeLimit) return;
      timer = setTimeout(() => {
        child.kill();
        reject(new CodemuxError('timeout', `git took more than a minute in ${folder}, and was stopped`));
      }, TIME_LIMIT_MS);
    }).finally(() => clearTimeout(timer));
  }

  /** The output as text, without its final newline. */
  async run(folder: string, args: string[], options?: RunOptions): Promise<string> {
    return (await this.bytes(folder, args, options)).toString().replace(/\n$/, '');
  }

  /** For a command that ends each item with NUL. */
  async list(folder: string, args: string[]): Promise<string[]> {
    return (await this.run(folder, args)).split('\0').filter(Boolean);
  }

  /** Null outside a repository. `root` is the main checkout, also when `folder` is in a worktree. */
  async repositoryOf(folder: string): Promise<{ root: string; gitFolder: string } | null> {
    // Starting git blocks this process for milliseconds, and this is called after most events of an agent.
    if (!isFolder(folder) || !isBelowDotGit(realpathSync(folder))) return null;
    const query = ['rev-parse', '--absolute-git-dir', '--git-common-dir', '--show-toplevel'];
    const answer = await this.run(folder, query).catch((error) => {
      if (codeOf(error) === 'timeout') throw error;
      return '';
    });
    const [gitFolder, common, top] = answer.split('\n');
    if (!gitFolder || !common || !top) return null;
    const shared = path.resolve(folder, common);
    return { root: path.basename(shared) === '.git' ? path.dirname(shared) : top, gitFolder };
  }
}
