// A repository of the stand-in GitHub: a bare repository on disk, its pull requests, and the protection of `main`.
import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { PullRequest } from './pull-request.mjs';
import { connection, refusal } from './schema.mjs';

const SETTINGS = '[user]\nname = GitHub\nemail = noreply@github.com\n[receive]\nautogc = false\n';

const PROTECTING_HOOK = `#!/bin/sh
if [ "$1" = refs/heads/main ]; then
  echo 'error: GH006: Protected branch update failed for refs/heads/main.' >&2
  echo 'error: Changes must be made through a pull request.' >&2
  exit 1
fi
`;

function pageOf(pulls, { headRefName, states, orderBy, ...page }) {
  const matching = pulls.filter(
    ({ head, state }) => (headRefName ?? head) === head && (states?.includes(state) ?? true),
  );
  if (orderBy?.direction === 'DESC') matching.reverse();
  return connection(
    matching.map((pull) => pull.fields()),
    page,
  );
}

export class Repository {
  pulls = [];
  protection = null;
  mergeMethod = 'MERGE';
  /** Set this to have its organization refuse the token. */
  needsSso = false;

  constructor(site, nameWithOwner, { host = 'github.com', parent = null } = {}) {
    Object.assign(this, { site, host, parent, names: [nameWithOwner] });
    this.id = site.register('R', () => this.fields());
    this.folder = path.join(site.folder, `${nameWithOwner}.git`);
    mkdirSync(this.folder, { recursive: true });
    this.git('init', '--bare', '--template=', '--initial-branch=main');
    appendFileSync(path.join(this.folder, 'config'), SETTINGS);
  }

  get url() {
    return `https://${this.host}/${this.names[0]}`;
  }

  git(...args) {
    const env = { PATH: process.env.PATH, GIT_DIR: this.folder };
    return execFileSync('git', args, { env, encoding: 'utf8', stdio: 'pipe' }).trim();
  }

  /** Refs are never packed here, so this needs no process. */
  commitOf(branch) {
    const file = path.join(this.folder, 'refs/heads', branch);
    return existsSync(file) ? readFileSync(file, 'utf8').trim() : null;
  }

  /** Opens a pull request from the branch `head`, of this repository or of the fork `from`. */
  open(options) {
    return new PullRequest(this, options);
  }

  /** Refuses pushes to `main`. A merge then needs the named `checks`, `reviews`, a branch that is `upToDate`, or the `queue`. */
  protect(protection = {}) {
    this.protection = protection;
    mkdirSync(path.join(this.folder, 'hooks'), { recursive: true });
    writeFileSync(path.join(this.folder, 'hooks/update'), PROTECTING_HOOK, { mode: 0o755 });
  }

  /** The old name keeps working, as on GitHub. */
  rename(nameWithOwner) {
    const link = path.join(this.site.folder, `${nameWithOwner}.git`);
    mkdirSync(path.dirname(link), { recursive: true });
    symlinkSync(this.folder, link);
    this.names.unshift(nameWithOwner);
  }

  refFields(qualifiedName) {
    const name = qualifiedName.replace(/^refs\/heads\//, '');
    const isFromHere = ({ from, head }) => from === this && head === name;
    const pulls = this.site.repositories.flatMap((repository) => repository.pulls.filter(isFromHere));
    return this.commitOf(name) && { name, associatedPullRequests: (page) => pageOf(pulls, page) };
  }

  fields() {
    if (this.needsSso) {
      const remedy = 'You must grant your OAuth token access to this organization.';
      throw refusal('FORBIDDEN', `Resource protected by organization SAML enforcement. ${remedy}`);
    }
    const [nameWithOwner] = this.names;
    const [login, name] = nameWithOwner.split('/');
    return {
      ...{ __typename: 'Repository', id: this.id, name, nameWithOwner, url: this.url },
      owner: { __typename: 'User', login },
      viewerDefaultMergeMethod: this.mergeMethod,
      defaultBranchRef: () => this.refFields('main'),
      ref: ({ qualifiedName }) => this.refFields(qualifiedName),
      parent: () => this.parent?.fields(),
      pullRequests: (page) => pageOf(this.pulls, page),
      pullRequest: ({ number }) => this.pulls[number - 1]?.fields(),
    };
  }
}
