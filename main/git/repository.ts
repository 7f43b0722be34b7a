// Runs git as a pure reader: it writes nothing in the repository, and starts no program that a setting names.
import { spawn } from 'node:child_process';
import { devNull } from 'node:os';
import path from 'node:path';
import { MAX_COMPARED_BYTES } from '../../protocol/changes-files';
import { CodemuxError, codeOf } from '../../protocol/errors';
import { isFolder } from '../system/files';

type Environment = Record<string, string>;

const TIMEOUT_MS = 60_000;

const SETTINGS = [
  'core.fsmonitor=false',
  `core.hooksPath=${devNull}`,
  // Half of a split index lives in the repository, wherever the other half is written.
  'core.splitIndex=false',
  'core.safecrlf=false',
  'core.ignoreStat=false',
  `core.bigFileThreshold=${MAX_COMPARED_BYTES}`,
  'diff.suppressBlankEmpty=false',
];

const VARIABLES = {
  LC_ALL: 'C',
  GIT_OPTIONAL_LOCKS: '0',
  GIT_LITERAL_PATHSPECS: '1',
  // A partial clone would fetch what it lacks. Older gits know only the second of these.
  GIT_NO_LAZY_FETCH: '1',
  GIT_ALLOW_PROTOCOL: '',
};

/** The user's other variables for git would point it at another repository, or change what it prints. */
const isHarmless = (name: string) => !name.startsWith('GIT_') || /^GIT_(CONFIG_|EXEC_PATH|CEILING_)/.test(name);

interface Options {
  input?: Buffer;
  /** An index to use in place of the repository's. */
  index?: string;
  /** Git is stopped once it has printed more than this. */
  maxBytes?: number;
}

function run(folder: string, env: Environment, args: string[], { input, index, maxBytes = Infinity }: Options = {}) {
  return new Promise<Buffer>((resolve, reject) => {
    const child = spawn('git', args, {
      cwd: folder,
      env: index ? { ...env, GIT_INDEX_FILE: index } : env,
      timeout: TIMEOUT_MS,
      windowsHide: true,
    });
    const output: Buffer[] = [];
    let bytes = 0;
    let complaints = '';
    child.stdout.on('data', (chunk: Buffer) => {
      output.push(chunk);
      bytes += chunk.length;
      if (bytes > maxBytes) child.kill();
    });
    child.stderr.on('data', (chunk) => (complaints += chunk));
    child.stdin.on('error', () => {}).end(input);
    child.on('error', (error) =>
      reject(codeOf(error) === 'ENOENT' ? new CodemuxError('unavailable', 'git is not installed; install it') : error),
    );
    child.on('close', (code) => {
      if (code === 0 || bytes > maxBytes) resolve(Buffer.concat(output));
      else if (child.killed) reject(new CodemuxError('timeout', 'git took more than a minute, and was stopped'));
      else reject(new CodemuxError('refused', `git: ${complaints.match(/^fatal: (.*)$/m)?.[1] ?? complaints.trim()}`));
    });
  });
}

/** Filters and configured hooks have no common switch, so each is turned off by name. */
function disarming(settingNames: string[]): string[] {
  const sections = new Set(settingNames.flatMap((name) => name.match(/^(?:filter|hook)\..*\./s) ?? []));
  return [...sections].flatMap((section) => {
    if (section.includes('=')) {
      throw new CodemuxError(
        'refused',
        `git's settings ${section}* cannot be turned off; take the = out of their name`,
      );
    }
    const off = section.startsWith('hook') ? ['enabled=false'] : ['clean=', 'smudge=', 'process=', 'required=false'];
    return off.map((setting) => section + setting);
  });
}

const lineOf = (output: Buffer) => output.toString().replace(/\n$/, '');

export class Repository {
  private constructor(
    readonly root: string,
    private readonly env: Environment,
    private readonly settings: string[],
  ) {}

  /** The repository that holds `folder`, if one does. */
  static async around(folder: string, environment: Environment): Promise<Repository | null> {
    if (!isFolder(folder)) throw new CodemuxError('not_found', `${folder} is gone; restore it, or close the workspace`);
    const env = {
      ...Object.fromEntries(Object.entries(environment).filter(([name]) => isHarmless(name))),
      ...VARIABLES,
    };
    try {
      const [root, names] = await Promise.all([
        run(folder, env, ['rev-parse', '--show-toplevel']),
        run(folder, env, ['config', '--list', '--name-only', '-z']),
      ]);
      return new Repository(lineOf(root), env, [...SETTINGS, ...disarming(names.toString().split('\0'))]);
    } catch (error) {
      if (error instanceof CodemuxError && /not a git repository \(or|in a work tree/.test(error.message)) return null;
      throw error;
    }
  }

  bytes(args: string[], options?: Options): Promise<Buffer> {
    return run(this.root, this.env, [...this.settings.flatMap((setting) => ['-c', setting]), ...args], options);
  }

  async text(...args: string[]): Promise<string> {
    return lineOf(await this.bytes(args));
  }

  async indexFile(): Promise<string> {
    return path.resolve(this.root, await this.text('rev-parse', '--git-path', 'index'));
  }
}
