// Makes the demo's git projects.
import path from 'node:path';
import { Git } from '../../../git/git';
import { remoteFolder, savePullRequest } from '../gh/pull-requests';
import { type DemoHome, writeFiles } from '../home';
import { BLOG } from './blog';
import { API_ON_MAIN, SAMPLES } from './samples';
import { RETRY_COMMITTED, STOREFRONT } from './storefront';

const PROJECTS = { ...SAMPLES, blog: BLOG, storefront: STOREFRONT };
export type Project = keyof typeof PROJECTS;

/** The branch that a project's own folder is on. The projects with tasks stay on main. */
const BRANCHES: Partial<Record<Project, string>> = {
  design: 'dark-mode',
  infra: 'k8s-upgrade',
  search: 'reindex',
  api: 'rate-limit',
  billing: 'invoices-v2',
};

const GITHUB_ADDRESS = 'git@github.com:demo/storefront.git';
const YEAR_MS = 365 * 86_400_000;

/** The branch that has a pull request from the start. */
export const REVIEWED = { branch: 'fix/retry', title: 'Fix checkout retries' };

export const folderOf = ({ root }: DemoHome, project: Project): string => path.join(root, 'code', project);

class Checkout {
  constructor(
    private readonly runner: Git,
    private readonly folder: string,
  ) {}

  git(...args: string[]): Promise<string> {
    return this.runner.run(this.folder, args);
  }

  async commit(message: string, files: Record<string, string>): Promise<void> {
    await this.git('add', '--', ...writeFiles(this.folder, files));
    await this.git('commit', `--message=${message}`);
  }
}

/** The remote has an address on GitHub, which git rewrites to a folder in the demo's home. */
async function publish(storefront: Checkout): Promise<void> {
  await storefront.git('checkout', '-b', REVIEWED.branch);
  await storefront.commit('Wait longer before each retry', RETRY_COMMITTED);
  await storefront.git('checkout', 'main');
  await storefront.git('clone', '--bare', '.', remoteFolder());
  await storefront.git('config', `url.${remoteFolder()}.insteadOf`, GITHUB_ADDRESS);
  await storefront.git('remote', 'add', '--fetch', 'origin', GITHUB_ADDRESS);
  savePullRequest({
    ...{ number: 248, title: REVIEWED.title, head: REVIEWED.branch, base: 'main', draft: false },
    checked_at: Date.now() + YEAR_MS,
    comment: 'Add some jitter, or every client will retry at the same moment.',
  });
}

async function makeProject(git: Git, home: DemoHome, project: Project): Promise<void> {
  const folder = folderOf(home, project);
  await git.run(home.root, ['init', folder]);
  const checkout = new Checkout(git, folder);
  await checkout.git('checkout', '-b', 'main');
  await checkout.commit('Begin', PROJECTS[project]);
  if (project === 'storefront') await publish(checkout);
  if (project === 'api') await checkout.commit('Listen on port 3000', API_ON_MAIN);
  const branch = BRANCHES[project];
  if (branch) await checkout.git('checkout', '-b', branch, project === 'api' ? 'main~' : 'main');
}

export async function makeProjects(home: DemoHome): Promise<void> {
  const git = new Git(Promise.resolve(home.env));
  // No git may still be writing when a failure has the home removed.
  const results = await Promise.allSettled(
    Object.keys(PROJECTS).map((name) => makeProject(git, home, name as Project)),
  );
  for (const result of results) if (result.status === 'rejected') throw result.reason;
}
