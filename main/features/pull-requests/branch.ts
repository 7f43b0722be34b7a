// What the local repository says about a workspace's branch: where it is pushed, and which commits it has.
import { statSync } from 'node:fs';
import path from 'node:path';
import { operationIn } from '../../git/operation';
import { type PushTarget, readPushTarget } from '../../git/push-target';
import type { Repository } from '../../git/repository';
import { HEADS, REMOTES, TRUNKS } from '../../workspaces/worktrees/refs';

async function readSettings(repository: Repository): Promise<Map<string, string>> {
  const entries = (await repository.text('config', '--list', '-z')).split('\0');
  return new Map(entries.map((entry) => entry.split('\n', 2) as [string, string]));
}

function stampOf(file: string): string {
  try {
    const { ino, ctimeMs } = statSync(file);
    return `${ino} ${ctimeMs}`;
  } catch {
    return '';
  }
}

/** Call this before the files are read, so that a change during the read is not missed. */
const stampsOf = (folder: string, names: string[]) =>
  names.map((name) => path.join(folder, name)).map((file) => ({ file, stamp: stampOf(file) }));

export class Branch {
  /** Null before the first commit. */
  tip: string | null = null;
  /** The remote's copy, as of the last push or fetch. */
  pushed: string | null = null;
  /** The remote's address with `insteadOf` applied, and as it is written. */
  addresses: string[] = [];

  private constructor(
    private readonly repository: Repository,
    /** Null when HEAD is detached. */
    readonly name: string | null,
    readonly target: PushTarget,
    private readonly remotes: string[],
    private readonly settings: Map<string, string>,
    private readonly stamps: ReturnType<typeof stampsOf>,
  ) {}

  static async read(repository: Repository): Promise<Branch> {
    const { gitFolder, commonFolder } = repository.folders;
    const stamps = [
      ...stampsOf(gitFolder, ['HEAD', 'reftable']),
      ...stampsOf(commonFolder, ['config', 'packed-refs', 'reftable']),
    ];
    const [current, settings] = await Promise.all([
      repository.text('branch', '--show-current'),
      readSettings(repository),
    ]);
    const name = current || (await operationIn(repository))?.branch || null;
    const remotes = [...settings.keys()].flatMap((key) => key.match(/^remote\.(.+)\.url$/)?.[1] ?? []);
    const target = await readPushTarget(
      repository,
      { remotes, setting: (key) => settings.get(key) },
      name ?? '',
      TRUNKS,
    );
    const branch = new Branch(repository, name, target, remotes, settings, stamps);
    const copy = `${REMOTES}${target.remote}/${target.branch}`;
    stamps.push(...stampsOf(commonFolder, [HEADS + name, copy]));
    [branch.tip, branch.pushed, branch.addresses] = await Promise.all([
      name && branch.commitOf(HEADS + name),
      name && branch.commitOf(copy),
      branch.addressesOf(target.remote),
    ]);
    return branch;
  }

  /** Whether it needs to be read again. This starts no process. */
  get hasChanged(): boolean {
    return this.stamps.some(({ file, stamp }) => stampOf(file) !== stamp);
  }

  /** The addresses of the repository that pull requests go to: the choice of `gh repo set-default`, or else gh's own. */
  async baseAddresses(host: string): Promise<string[]> {
    const choiceIn = (remote: string) => this.settings.get(`remote.${remote}.gh-resolved`);
    const remote = this.remotes.find(choiceIn) ?? ['upstream', 'origin'].find((name) => this.remotes.includes(name));
    if (!remote) return this.addresses;
    const choice = choiceIn(remote) ?? 'base';
    return choice === 'base' ? this.addressesOf(remote) : [`https://${host}/${choice}`];
  }

  /** Whether an open pull request at this commit is of this branch, and not of someone else's with the same name. */
  async sharesWorkWith(commit: string): Promise<boolean> {
    if (this.target.isFollowed || (await this.contains(commit))) return true;
    const earlierTips = await this.earlierTips();
    return earlierTips.includes(commit) || (!!this.pushed && earlierTips.includes(this.pushed));
  }

  /**
   * Whether the branch was at this commit, and has only moved on since. A new branch with an old one's name also
   * contains the old one's merged commits, but was never at them.
   */
  async continuesFrom(commit: string): Promise<boolean> {
    return commit === this.tip || ((await this.earlierTips()).includes(commit) && this.contains(commit));
  }

  /** How many commits are not pushed, and whether the branch has any that its pull request, at `head`, lacks. */
  async comparedWith(head: string): Promise<{ unpushed: number; isAhead: boolean }> {
    if (!this.tip || this.tip === head) return { unpushed: 0, isAhead: false };
    const hasHead = (await this.commitOf(head)) !== null;
    const published = [...(hasHead ? [head] : []), ...(this.pushed ? [this.pushed] : [])];
    const unpushed = await this.countBeyond(published.length > 0 ? published : ['--remotes']);
    return { unpushed, isAhead: unpushed > 0 || (hasHead && (await this.countBeyond([head])) > 0) };
  }

  private async addressesOf(remote: string): Promise<string[]> {
    if (!this.remotes.includes(remote)) return [remote];
    const written = this.settings.get(`remote.${remote}.pushurl`) ?? this.settings.get(`remote.${remote}.url`) ?? '';
    return [await this.repository.text('remote', 'get-url', '--push', '--', remote).catch(() => ''), written];
  }

  private commitOf(revision: string): Promise<string | null> {
    return this.repository.text('rev-parse', '--verify', '--quiet', `${revision}^{commit}`).catch(() => null);
  }

  private contains(commit: string): Promise<boolean> {
    return this.repository.text('merge-base', '--is-ancestor', commit, HEADS + this.name).then(
      () => true,
      () => false,
    );
  }

  private async earlierTips(): Promise<string[]> {
    const listed = await this.repository.text('rev-list', '--walk-reflogs', HEADS + this.name, '--').catch(() => '');
    return listed.split('\n');
  }

  private async countBeyond(revisions: string[]): Promise<number> {
    return Number(await this.repository.text('rev-list', '--count', HEADS + this.name, '--not', ...revisions, '--'));
  }
}
