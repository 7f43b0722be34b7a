// Points the real gh and git of a throw-away home at the stand-in GitHub. Nothing reaches the network: gh uses a Unix
// socket, and git's ssh command is a script that serves bare repositories.
//
//   const github = await startGitHub(codemux);          // before the app starts
//   const shop = github.publish(folder, 'acme/shop');    // adds the remote, and pushes main
//   shop.pulls[0].check('test', 'FAILURE', { log });     // see e2e/mocks/github/ for the other controls
import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { shellQuote } from '../../protocol/text';
import { GitHub } from '../mocks/github/server.mjs';

/** Empty on a machine that has no gh. */
export const REAL_GH = spawnSync('which', ['gh'], { encoding: 'utf8' }).stdout?.trim() ?? '';

class ConnectedGitHub extends GitHub {
  constructor(root, home, env) {
    super(path.join(root, 'github'), path.join(root, 'github.sock'));
    Object.assign(this, { env, config: path.join(home, '.config/gh'), bin: path.join(root, 'github-bin') });
    for (const folder of [this.folder, this.config, this.bin]) mkdirSync(folder, { recursive: true });
    writeFileSync(path.join(this.config, 'config.yml'), `version: "1"\nhttp_unix_socket: ${this.socket}\n`);
    this.ssh = this.script(
      'github-ssh',
      `if [ ! -S ${shellQuote(this.socket)} ]; then
        echo 'ssh: Could not resolve hostname github.com: Temporary failure in name resolution' >&2; exit 255
      fi
      for command; do :; done
      cd ${shellQuote(this.folder)} && eval "$(printf %s "$command" | sed "s|'/|'|")"`,
    );
    this.installGh();
    this.signIn();
  }

  script(name, body) {
    const file = path.join(this.bin, name);
    writeFileSync(file, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
    return file;
  }

  /** Puts the real gh on the PATH, behind a script that notes each run. */
  installGh() {
    this.script('gh', `echo "$*" >> ${shellQuote(path.join(this.bin, 'runs'))}\nexec ${shellQuote(REAL_GH)} "$@"`);
  }

  /** A gh in the system's own folders, if there is one, is still found. */
  removeGh() {
    rmSync(path.join(this.bin, 'gh'));
  }

  /** The arguments of each run of gh. */
  get ghRuns() {
    const file = path.join(this.bin, 'runs');
    return existsSync(file) ? readFileSync(file, 'utf8').trimEnd().split('\n') : [];
  }

  signIn(hosts = ['github.com']) {
    const account = `  user: ${this.viewer}\n  oauth_token: ${this.token}\n`;
    writeFileSync(path.join(this.config, 'hosts.yml'), hosts.map((host) => `${host}:\n${account}`).join(''));
  }

  signOut() {
    writeFileSync(path.join(this.config, 'hosts.yml'), '{}\n');
  }

  /** For gh and for git, until `listen` is called. */
  goOffline() {
    return this.close();
  }

  /** Makes a repository on the stand-in, adds it to the clone in `folder` as a remote, and pushes `main` to it. */
  publish(folder, nameWithOwner = 'acme/shop', { remote = 'origin', ...options } = {}) {
    const repository = this.create(nameWithOwner, options);
    const settings = `[core]\nsshCommand = ${this.ssh}\n[ssh]\nvariant = simple\n`;
    const git = (...args) => execFileSync('git', args, { cwd: folder, env: this.env, stdio: 'pipe' });
    appendFileSync(path.join(folder, '.git/config'), settings);
    git('remote', 'add', remote, `git@${repository.host}:${nameWithOwner}.git`);
    git('push', ...(remote === 'origin' ? ['--set-upstream'] : []), remote, 'main');
    git('symbolic-ref', `refs/remotes/${remote}/HEAD`, `refs/remotes/${remote}/main`);
    return repository;
  }
}

/** For a home without an app. It adds gh's folder to the PATH in `env`. The caller must `close` the result. */
export async function connectGitHub({ root, home, env }) {
  const github = new ConnectedGitHub(root, home, env);
  env.PATH = `${github.bin}${path.delimiter}${env.PATH}`;
  await github.listen();
  return github;
}

/** Call `needs('gh')` first. A query that GitHub's schema would reject fails the test. */
export async function startGitHub(codemux) {
  const github = await connectGitHub(codemux);
  // A login shell sets the PATH anew.
  appendFileSync(path.join(codemux.home, '.bash_profile'), `PATH=${shellQuote(github.bin)}:$PATH\n`);
  codemux.cleanUps.push(async () => {
    await github.close();
    if (github.faults.length > 0) throw new Error(github.faults.join('\n'));
  });
  return github;
}
