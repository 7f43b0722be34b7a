// Tells which GitHub repository a remote's address names, without running gh or using the network.
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { expiryIn } from '../../system/clock';
import { run } from '../../system/processes/run';
import type { Environment } from './gh';

export interface GitHubRepository {
  host: string;
  owner: string;
  name: string;
}

const ALIAS_KEPT_MS = 60_000;
/** A URL, or scp's form, `[USER@]HOST:PATH`. No part can begin with a dash, or hold anything that a shell would act on. */
const ADDRESS =
  /^(?:(?<scheme>[a-z+]+):\/\/(?:[^/]*@)?(?<urlHost>\w[\w.-]*)(?::\d*)?\/|(?:[^/:@]+@)?(?<scpHost>\w[\w.-]*):\/?)(?<owner>\w[\w.-]*)\/(?<name>[\w.-]+?)(?:\.git)?\/?$/i;

/** `ssh.github.com` and `www.github.com` are the same site. */
const siteOf = (host: string) => host.toLowerCase().replace(/^.+\.(?=github\.com$)/, '');

/** See `GH_CONFIG_DIR` in `gh help environment`. */
function configFolder(env: Environment): string {
  if (env.GH_CONFIG_DIR) return env.GH_CONFIG_DIR;
  if (env.XDG_CONFIG_HOME) return path.join(env.XDG_CONFIG_HOME, 'gh');
  const appData = process.platform === 'win32' && process.env.APPDATA;
  return appData ? path.join(appData, 'GitHub CLI') : path.join(env.HOME ?? homedir(), '.config', 'gh');
}

export class Hosts {
  private readonly aliases = new Map<string, { host: Promise<string>; isExpired(): boolean }>();

  constructor(private readonly environment: Promise<Environment>) {}

  /** The first of these addresses that is on a GitHub host. */
  async repositoryAt(addresses: string[]): Promise<GitHubRepository | null> {
    for (const address of addresses) {
      const { scheme = 'ssh', urlHost, scpHost, owner, name } = address.match(ADDRESS)?.groups ?? {};
      const written = urlHost ?? scpHost;
      if (!written || !owner || !name) continue;
      if (await this.isGitHub(siteOf(written))) return { host: siteOf(written), owner, name };
      const real = scheme.includes('ssh') && siteOf(await this.hostBehind(written));
      if (real && (await this.isGitHub(real))) return { host: real, owner, name };
    }
    return null;
  }

  /** gh would send `GH_ENTERPRISE_TOKEN` to any host that it is given, so a host counts only if the user named it to gh. */
  private async isGitHub(host: string): Promise<boolean> {
    const env = await this.environment;
    if (host === 'github.com' || host === env.GH_HOST?.toLowerCase()) return true;
    try {
      const text = await readFile(path.join(configFolder(env), 'hosts.yml'), 'utf8');
      return Object.keys((await import('yaml')).parse(text)).some((known) => known.toLowerCase() === host);
    } catch {
      return false;
    }
  }

  /** `ssh -G` prints the user's settings for a host, and connects to nothing. */
  private hostBehind(alias: string): Promise<string> {
    const known = this.aliases.get(alias);
    if (known && !known.isExpired()) return known.host;
    const host = this.environment
      .then((env) => run('ssh', ['-G', alias], env))
      .then((printed) => printed?.output.match(/^hostname (\S+)/m)?.[1] ?? alias);
    this.aliases.set(alias, { host, isExpired: expiryIn(ALIAS_KEPT_MS) });
    return host;
  }
}
