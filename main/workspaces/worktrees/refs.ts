// A repository's branches and remotes at one moment, read without the network.
import path from 'node:path';
import type { Git } from '../../git/git';
import type { Repository } from '../../git/repository';

export const HEADS = 'refs/heads/';
export const REMOTES = 'refs/remotes/';
/** The usual names of a default branch, for when no remote says which it is. */
export const TRUNKS = ['main', 'master', 'trunk', 'develop'];
const FIELDS = ['%(refname)', '%(objectname)', '%(symref)', '%(HEAD)', '%(worktreepath)'];

export interface BranchRef {
  /** `main`, or `origin/main`. */
  name: string;
  /** The name without its remote. */
  branch: string;
  remote: string | null;
  ref: string;
  commit: string;
}

export class Refs {
  /** The latest commit first. */
  readonly all: BranchRef[] = [];
  /** The remote that has the project's default branch comes first. */
  readonly remotes: string[];
  /** The branch of the folder's own checkout. */
  readonly current: BranchRef | undefined;
  private readonly symbolic = new Map<string, string>();
  /** The branch of each checkout, by its folder. */
  private readonly checkedOut = new Map<string, string>();

  static read(git: Git, folder: string): Promise<Refs> {
    return Refs.readWith((...args) => git.run(folder, args));
  }

  static of(repository: Repository): Promise<Refs> {
    return Refs.readWith((...args) => repository.text(...args));
  }

  private static async readWith(git: (...args: string[]) => Promise<string>): Promise<Refs> {
    const [refs, settings] = await Promise.all([
      git('for-each-ref', '--sort=-committerdate', `--format=${FIELDS.join('%00')}`, HEADS, REMOTES),
      git('config', '--list', '-z'),
    ]);
    const pairs = settings.split('\0').map((setting): [string, string] => {
      const [name = '', ...value] = setting.split('\n');
      return [name, value.join('\n')];
    });
    return new Refs(refs.split('\n').filter(Boolean), new Map(pairs));
  }

  private constructor(
    lines: string[],
    private readonly settings: Map<string, string>,
  ) {
    const remotes = [...settings.keys()].flatMap((name) => name.match(/^remote\.(.+)\.url$/)?.[1] ?? []);
    for (const line of lines) {
      const [ref = '', commit = '', target, head, checkout] = line.split('\0');
      if (target) this.symbolic.set(ref, target);
      const remote = remotes.find((name) => ref.startsWith(`${REMOTES}${name}/`)) ?? null;
      if (target || (!remote && !ref.startsWith(HEADS))) continue;
      const name = ref.slice((remote ? REMOTES : HEADS).length);
      this.all.push({ name, branch: remote ? name.slice(remote.length + 1) : name, remote, ref, commit });
      if (head === '*') this.current = this.all.at(-1);
      if (checkout) this.checkedOut.set(path.resolve(checkout), name);
    }
    const trackedBy = (branch: string | undefined) => settings.get(`branch.${branch}.remote`);
    const preferred = [
      settings.get('checkout.defaultremote'),
      ...this.trunkNames.map(trackedBy),
      'origin',
      'upstream',
      trackedBy(this.current?.branch),
    ];
    this.remotes = [
      ...new Set([...preferred.flatMap((name) => remotes.find((one) => one === name) ?? []), ...remotes]),
    ];
  }

  /** With a null `remote`, the local branch. */
  find(remote: string | null, branch: string): BranchRef | undefined {
    return this.all.find((other) => other.remote === remote && other.branch === branch);
  }

  /** Git lists the main checkout as the folder that holds `.git`, or else as the git folder itself. */
  branchOfMainCheckout(commonFolder: string): string | undefined {
    return this.checkedOut.get(path.basename(commonFolder) === '.git' ? path.dirname(commonFolder) : commonFolder);
  }

  /** One of git's settings. Its section and its key are in lower case. */
  readonly setting = (name: string): string | undefined => this.settings.get(name);

  /** Splits a name such as `origin/fix`, whether or not that branch has been fetched. */
  splitRemote(name: string): { remote: string; branch: string } | undefined {
    const remote = this.remotes.find((other) => name.startsWith(`${other}/`));
    return remote ? { remote, branch: name.slice(remote.length + 1) } : undefined;
  }

  /** `reported` is the branch that the first remote last named as its default. */
  defaultBranch(reported?: string): BranchRef | undefined {
    const [remote] = this.remotes;
    const trunkOf = (owner: string | null) => this.trunkNames.flatMap((name) => this.find(owner, name) ?? [])[0];
    const local = trunkOf(null) ?? this.current;
    if (!remote) return local;
    const head = this.symbolic.get(`${REMOTES}${remote}/HEAD`);
    const named = (reported && this.find(remote, reported)) || this.all.find(({ ref }) => ref === head);
    return named ?? trunkOf(remote) ?? local;
  }

  private get trunkNames(): string[] {
    const configured = this.settings.get('init.defaultbranch');
    return configured && !TRUNKS.includes(configured) ? [...TRUNKS, configured] : TRUNKS;
  }
}
