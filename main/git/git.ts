// Reads repositories without ever taking a lock that an agent's own git could trip over.
import { execFile } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { CodemuxError, codeOf } from '../../protocol/errors';
import { asDetail } from '../../protocol/text';
import type { GitState } from '../../protocol/view';
import { isFolder } from '../system/files';
import { Repository } from './repository';
import { summaryOf } from './summary';

const READ_TIMEOUT_MS = 20_000;
const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;
/** A submodule has settings of its own. */
const SHALLOW = '--ignore-submodules=dirty';

function isBelowDotGit(folder: string): boolean {
  const parent = path.dirname(folder);
  return existsSync(path.join(folder, '.git')) || (parent !== folder && isBelowDotGit(parent));
}

export class Git {
  constructor(private readonly environment: Promise<Record<string, string>>) {}

  /** Rejects with git's own last line. A `timeout` of 0 waits for as long as it takes. */
  async run(folder: string, args: string[], timeout = READ_TIMEOUT_MS): Promise<string> {
    const env = { ...(await this.environment), GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0' };
    // A repository's own settings could name any program as its file monitor.
    const command = ['-C', folder, '-c', 'core.fsmonitor=false', ...args];
    return new Promise((resolve, reject) => {
      execFile(
        'git',
        command,
        { env, timeout, maxBuffer: MAX_OUTPUT_BYTES, windowsHide: true },
        (error, stdout, stderr) => {
          if (!error) return resolve(stdout.replace(/\n$/, ''));
          if (error.killed)
            return reject(new CodemuxError('timeout', `git did not answer in ${folder}, and was stopped`));
          const complaint = stderr.match(/^(?:fatal|error): (.*)$/m)?.[1] ?? (stderr.trim() || error.message);
          reject(
            new CodemuxError('refused', codeOf(error) === 'ENOENT' ? 'git is not installed' : `git: ${complaint}`),
          );
        },
      );
    });
  }

  /** For a command that ends each item with NUL. */
  async list(folder: string, args: string[]): Promise<string[]> {
    return (await this.run(folder, args)).split('\0').filter(Boolean);
  }

  /** Null outside a repository. `root` is the main checkout, also when asked in a worktree. */
  async repositoryOf(folder: string): Promise<{ root: string; gitFolder: string } | null> {
    // Starting git holds this process up for milliseconds, and an agent's every event prompts a look.
    const { GIT_DIR } = await this.environment;
    if (!GIT_DIR && !(isFolder(folder) && isBelowDotGit(realpathSync(folder)))) return null;
    const answer = await this.run(folder, [
      'rev-parse',
      '--absolute-git-dir',
      '--git-common-dir',
      '--show-toplevel',
    ]).catch((error) => {
      if (codeOf(error) === 'timeout') throw error;
      return '';
    });
    const [gitFolder, common, top] = answer.split('\n');
    if (!gitFolder || !common || !top) return null;
    const shared = path.resolve(folder, common);
    return { root: path.basename(shared) === '.git' ? path.dirname(shared) : top, gitFolder };
  }

  /** It is read as soon as a folder is opened, so it must run none of the programs that a repository can name. */
  async stateOf(folder: string): Promise<GitState | null> {
    const repository = await Repository.around(folder, await this.environment);
    if (!repository) return null;
    const status = await repository.text('status', '--porcelain=v2', '--branch', '--untracked-files=normal', SHALLOW);
    const header = (name: string) => status.match(new RegExp(`^# branch\\.${name} (.*)$`, 'm'))?.[1] ?? '';
    const [, ahead = 0, behind = 0] = header('ab').match(/\+(\d+) -(\d+)/) ?? [];
    const isClean = !/^[^#]/m.test(status);
    return {
      branch: header('head') === '(detached)' ? header('oid').slice(0, 7) : asDetail(header('head')),
      clean: isClean,
      ...(isClean ? { added: 0, removed: 0, partial: false, stamp: header('oid') } : await summaryOf(repository)),
      ahead: Number(ahead),
      behind: Number(behind),
    };
  }
}
