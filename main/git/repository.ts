// Reads a repository that nobody has vouched for: it writes nothing there, fetches nothing, and runs no program that
// git's settings name. Codemux reads a folder this way as soon as the user opens it.
import { devNull } from 'node:os';
import path from 'node:path';
import { MAX_COMPARED_BYTES } from '../../protocol/changes-files';
import { CodemuxError } from '../../protocol/errors';
import { isFolder } from '../system/files';
import type { Git, RunOptions } from './git';

const SETTINGS = [
  `core.hooksPath=${devNull}`,
  // With a split index, git writes a file in the repository even when it is given a copy of the index elsewhere.
  'core.splitIndex=false',
  'core.safecrlf=false',
  'core.ignoreStat=false',
  `core.bigFileThreshold=${MAX_COMPARED_BYTES}`,
  'diff.suppressBlankEmpty=false',
];

const VARIABLES = {
  GIT_LITERAL_PATHSPECS: '1',
  // A partial clone would fetch the objects that it lacks. Older versions of git know only the second variable.
  GIT_NO_LAZY_FETCH: '1',
  GIT_ALLOW_PROTOCOL: '',
};

/** Git has no one switch for all filters, or for all hooks that settings define, so each is turned off by name. */
function settingsThatDisablePrograms(settingNames: string[]): string[] {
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

export class Repository {
  private constructor(
    private readonly git: Git,
    readonly root: string,
    private readonly settings: string[],
  ) {}

  /** The repository that holds `folder`, or null if none does. */
  static async around(git: Git, folder: string): Promise<Repository | null> {
    if (!isFolder(folder)) throw new CodemuxError('not_found', `${folder} is gone; restore it, or close the workspace`);
    try {
      const [root, names] = await Promise.all([
        git.run(folder, ['rev-parse', '--show-toplevel']),
        git.list(folder, ['config', '--list', '--name-only', '-z']),
      ]);
      return new Repository(git, root, [...SETTINGS, ...settingsThatDisablePrograms(names)]);
    } catch (error) {
      if (error instanceof CodemuxError && /not a git repository \(or|in a work tree/.test(error.message)) return null;
      throw error;
    }
  }

  bytes(args: string[], options: Pick<RunOptions, 'input' | 'maxBytes' | 'variables'> = {}): Promise<Buffer> {
    const variables = { ...VARIABLES, ...options.variables };
    return this.git.bytes(this.root, args, { ...options, settings: this.settings, variables });
  }

  text(...args: string[]): Promise<string> {
    return this.git.run(this.root, args, { settings: this.settings, variables: VARIABLES });
  }

  /** The id of the last commit. Before the first commit, the id of the empty tree. */
  head(): Promise<string> {
    return this.text('rev-parse', '--verify', '--quiet', 'HEAD').catch(() =>
      this.text('hash-object', '-t', 'tree', '--stdin'),
    );
  }

  async indexFile(): Promise<string> {
    return path.resolve(this.root, await this.text('rev-parse', '--git-path', 'index'));
  }
}
