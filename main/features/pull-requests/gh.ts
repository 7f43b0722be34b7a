// The only place that starts gh. Every call is `gh api`, so gh supplies the user's sign-in and never reads a repository.
import { execFile } from 'node:child_process';
import { homedir } from 'node:os';
import { findExecutable } from '../../terminals/executables';
import { failureOfGh, GitHubError } from './failures';

export type Environment = Record<string, string>;

const TIME_LIMIT_MS = 60_000;
const MAX_OUTPUT_BYTES = 2 ** 26;

/** The user's variables that would change what gh prints. */
const DROPPED_VARIABLES = /^(GH_FORCE_TTY|CLICOLOR_FORCE|GH_DEBUG|DEBUG)$/i;

const FIXED_VARIABLES = {
  GH_PROMPT_DISABLED: '1',
  GH_NO_UPDATE_NOTIFIER: '1',
  GH_NO_EXTENSION_UPDATE_NOTIFIER: '1',
  GH_TELEMETRY: 'false',
  NO_COLOR: '1',
};

export interface HttpResponse {
  status: number;
  /** By name in lower case. */
  headers: Map<string, string>;
  body: string;
}

function parseResponse(output: string): HttpResponse | null {
  const [head, status, lines = ''] = output.match(/^HTTP\/\S+ (\d+).*\n((?:.+\r\n)*)\r\n/) ?? [];
  if (!head) return null;
  const headers = [...lines.matchAll(/^([\w-]+): (.*)$/gm)].map(([, name = '', value = '']): [string, string] => [
    name.toLowerCase(),
    value,
  ]);
  return { status: Number(status), headers: new Map(headers), body: output.slice(head.length) };
}

export class Gh {
  private readonly stopping = new AbortController();

  constructor(private readonly environment: Promise<Environment>) {}

  /** Gives the response whatever its status. Throws a `GitHubError` if there is none. */
  async api(host: string, endpoint: string, flags: string[], input = ''): Promise<HttpResponse> {
    const inherited = Object.entries(await this.environment).filter(([name]) => !DROPPED_VARIABLES.test(name));
    const env = { ...Object.fromEntries(inherited), ...FIXED_VARIABLES };
    const program = findExecutable('gh', env);
    if (!program) {
      const remedy = 'install it from https://cli.github.com, and run gh auth login';
      throw new GitHubError('no_gh', `gh, GitHub's command-line tool, is not installed; ${remedy}`);
    }
    const args = ['api', `--hostname=${host}`, '--include', ...flags, '--', endpoint];
    const limits = { timeout: TIME_LIMIT_MS, maxBuffer: MAX_OUTPUT_BYTES, signal: this.stopping.signal };
    return new Promise((resolve, reject) => {
      const child = execFile(
        program,
        args,
        { ...limits, env, cwd: homedir(), windowsHide: true },
        (error, out, err) => {
          const response = parseResponse(out);
          // gh also exits with 1 for an error that GitHub sent. Then it prints all of the response, and a line of its own.
          if (response && (!error || (error.code === 1 && /^gh: /m.test(err)))) resolve(response);
          else reject(failureOfGh(host, error, err));
        },
      );
      // gh may exit without reading its input. Its exit code then says why.
      child.stdin?.on('error', () => {}).end(input);
    });
  }

  stop(): void {
    this.stopping.abort();
  }
}
