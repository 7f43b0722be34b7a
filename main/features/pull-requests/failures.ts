// Gives each way in which gh or GitHub can fail its cause and its remedy.
import type { ExecFileException } from 'node:child_process';
import { CodemuxError, messageOf } from '../../../protocol/errors';
import type { GitHubProblem } from '../../../protocol/pull-requests';
import { asDetail } from '../../../protocol/text';

/** See `gh help exit-codes`. */
const EXIT_NOT_SIGNED_IN = 4;
/** How Go's HTTP client begins an error that came before any response, and how gh words a failed DNS lookup. */
const NO_CONNECTION = /^(?:(?:Get|Post) "[^"]*": (.*)|error connecting to .*)/m;

export class GitHubError extends CodemuxError {
  constructor(
    readonly kind: GitHubProblem['kind'],
    message: string,
  ) {
    super('unavailable', message);
  }
}

export const problemOf = (error: unknown): GitHubProblem => ({
  kind: error instanceof GitHubError ? error.kind : 'failed',
  message: messageOf(error),
});

const loginCommand = (host: string) => `gh auth login${host === 'github.com' ? '' : ` --hostname ${host}`}`;

export const signedOut = (host: string) =>
  new GitHubError('signed_out', `gh is not signed in to ${host}; run ${loginCommand(host)} in a terminal`);

export const notOnGitHub = () =>
  new GitHubError(
    'not_github',
    'this branch has no remote on github.com, or on another host that gh is signed in to; add one, or run gh auth login',
  );

export function rateLimited(cause: string, until: number): GitHubError {
  const time = new Date(until).toLocaleTimeString([], { hour: 'numeric', minute: '2-digit' });
  return new GitHubError('rate_limited', `${cause}; wait until ${time}`);
}

export function failureOfGh(host: string, error: ExecFileException | null, stderr: string): GitHubError {
  if (error?.code === EXIT_NOT_SIGNED_IN) return signedOut(host);
  if (/^unknown (command|flag)/m.test(stderr)) {
    return new GitHubError('old_gh', 'this version of gh is too old; update it from https://cli.github.com');
  }
  const [unreachable, detail] = stderr.match(NO_CONNECTION) ?? [];
  if (unreachable || error?.killed) {
    const cause = error?.killed ? 'did not answer within a minute' : 'cannot be reached';
    const reason = detail ? ` (${asDetail(detail.split(': ').at(-1) ?? '')})` : '';
    return new GitHubError('offline', `${host} ${cause}${reason}; check your network connection, VPN or proxy`);
  }
  const cause = asDetail(stderr || error?.message || 'it printed no response');
  return new GitHubError('failed', `gh failed: ${cause}; check that gh api user works in a terminal`);
}

/** An error that GitHub sent, either as an HTTP status or in the `errors` of a GraphQL response. */
export function refusalOf(host: string, error: { message: string; type?: string; status?: number }): GitHubError {
  const { type, status = 200 } = error;
  const said = asDetail(error.message).replace(/\.$/, '');
  if (status === 401) return signedOut(host);
  if (/SAML enforcement/.test(said)) {
    const remedy = `run gh auth refresh --hostname ${host} in a terminal, and authorize the organization`;
    return new GitHubError('sso', `the organization requires single sign-on (SSO); ${remedy}`);
  }
  if (status >= 500) return new GitHubError('failed', `${host} has a fault (HTTP ${status}); try again later`);
  if (type === 'UNPROCESSABLE') return new GitHubError('failed', `GitHub refused: ${said}`);
  const isAboutAccess = status === 403 || status === 404 || /NOT_FOUND|FORBIDDEN|SCOPES/.test(type ?? '');
  const remedy = isAboutAccess ? 'check with gh auth status that your account has access' : 'try again later';
  return new GitHubError('failed', `GitHub said: ${said}; ${remedy}`);
}
