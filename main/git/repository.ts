// Reads a repository that nobody has vouched for: it writes nothing there, fetches nothing, and runs no program that
// only the repository names (see programs.ts). Codemux reads a folder this way as soon as the user opens it.
import { devNull } from 'node:os';
import path from 'node:path';
import { MAX_COMPARED_BYTES } from '../../protocol/changes-files';
import { CodemuxError, codeOf, messageOf } from '../../protocol/errors';
import { isFolder } from '../system/files';
import type { AcceptedPrograms } from './accepted-programs';
import type { Git, RepositoryLocation, RunOptions } from './git';
import { type Programs, programsIn, valueIn } from './programs';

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
  GIT_LFS_SKIP_SMUDGE: '1',
  // Filters run in the repository, where `python -m nbstripout` would otherwise prefer a file of that name.
  PYTHONSAFEPATH: '1',
};

export class Repository {
  /** Why the filters that are allowed have been turned off too, if they have. */
  filterFailure: string | null = null;
  programs: Programs;

  private constructor(
    private readonly git: Git,
    /** The top of the checkout. */
    readonly root: string,
    readonly folders: Pick<RepositoryLocation, 'gitFolder' | 'commonFolder'>,
    private readonly programsWithout: (failedFilters: string[]) => Programs,
    /** The value of one of git's settings here, such as `core.ignorecase`. The name is in lower case. */
    readonly setting: (name: string) => string | undefined,
    private readonly extra: Required<Pick<RunOptions, 'variables' | 'settings'>> = { variables: {}, settings: [] },
  ) {
    this.programs = programsWithout([]);
  }

  /** The repository that holds `folder`, or null if none does. */
  static async around(git: Git, folder: string, accepted?: AcceptedPrograms): Promise<Repository | null> {
    if (!isFolder(folder)) throw new CodemuxError('not_found', `${folder} is gone; restore it, or close the workspace`);
    const location = await git.locate(folder);
    if (!location?.top) return null;
    const settings = await git.run(folder, ['config', '--list', '--show-scope', '-z']);
    const programsWithout = (failed: string[]) =>
      programsIn(settings, accepted?.of(location.commonFolder) ?? [], failed);
    return new Repository(git, location.top, location, programsWithout, (name) => valueIn(settings, name));
  }

  /** The same repository, with these variables and settings for every run of git. */
  using(variables: Record<string, string>, settings: string[] = []): Repository {
    const extra = {
      variables: { ...this.extra.variables, ...variables },
      settings: [...this.extra.settings, ...settings],
    };
    return new Repository(this.git, this.root, this.folders, this.programsWithout, this.setting, extra);
  }

  bytes(args: string[], options: Pick<RunOptions, 'input' | 'maxBytes' | 'variables'> = {}): Promise<Buffer> {
    const variables = { ...VARIABLES, ...this.extra.variables, ...options.variables };
    return this.git.bytes(this.root, args, {
      ...options,
      settings: [...SETTINGS, ...this.programs.settings, ...this.extra.settings],
      variables,
    });
  }

  async text(...args: string[]): Promise<string> {
    return (await this.bytes(args)).toString().replace(/\n$/, '');
  }

  /**
   * For reads of the working tree. Git gives up when a filter fails or is not installed. The read is then repeated with
   * the filters off, so that all other files can still be shown.
   */
  async despiteFilters<Result>(read: () => Promise<Result>): Promise<Result> {
    try {
      return await read();
    } catch (error) {
      const { on } = this.programs.filters;
      if (codeOf(error) !== 'refused' || on.length === 0) throw error;
      this.filterFailure = messageOf(error);
      this.programs = this.programsWithout(on);
      return read();
    }
  }

  /** The id of the last commit. Before the first commit, the id of the empty tree. */
  head(): Promise<string> {
    return this.text('rev-parse', '--verify', '--quiet', 'HEAD').catch(() =>
      this.text('hash-object', '-t', 'tree', '--stdin'),
    );
  }

  get indexFile(): string {
    return path.join(this.folders.gitFolder, 'index');
  }
}
