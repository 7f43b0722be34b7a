// How the user's own ssh is run, and what its failures mean. No option here touches authentication or host keys.
import * as z from 'zod';
import { oneLine } from '../../../protocol/text';
import { VERSION } from '../../../protocol/version';

const MAX_REASON_CHARS = 400;
const WRONG_USAGE = 2;
const NOT_RUNNABLE = [126, 127];
const SSH_FAILED = 255;
const REFUSED = /Permission denied|Host key verification failed|Too many authentication failures/;

/** The app writes a `codemux` command to its home folder, which works without Codemux or Node on the remote PATH. */
const USUAL_COMMAND = `sh -c 'PATH="\${CODEMUX_HOME:-$HOME/.codemux}/bin:$PATH"; exec codemux "$@"' sh`;

export const destinationSchema = z.object({
  host: z.string(),
  /** A configuration file for ssh to use in place of the user's own. */
  sshConfig: z.string().optional(),
  /** The command that the remote shell runs in place of `codemux`. */
  command: z.string().optional(),
  /** A link that is silent for this long is down. */
  timeoutSeconds: z.int(),
  /** A user is at the terminal, so ssh's messages are shown. */
  showsSsh: z.boolean().optional(),
});
export type Destination = z.infer<typeof destinationSchema>;

export interface Failure {
  problem: string;
  /** True if the login was refused. It should not be retried, because servers ban clients that keep trying. */
  refused?: boolean;
}

export const sshArguments = ({ host, sshConfig, command = USUAL_COMMAND, timeoutSeconds }: Destination): string[] => [
  ...(sshConfig ? ['-F', sshConfig] : []),
  // Override any ssh configuration that makes the host open a terminal, for example to run tmux.
  ...['-T', '-o', 'RemoteCommand=none'],
  ...['--', host, `${command} relay ${timeoutSeconds}`],
];

/** Explains why ssh exited before the relay sent its first line. `stderrTail` is the end of ssh's stderr. */
export function failureToStart({ host }: Destination, code: number | null, stderrTail: string): Failure {
  const reason =
    oneLine(
      stderrTail
        .trim()
        .split(/\.?\r?\n/)
        .slice(-2)
        .join('; '),
      MAX_REASON_CHARS,
    ) || 'it gave no reason';
  if (code === SSH_FAILED || code === null) {
    return { problem: `ssh could not log in to ${host}: ${reason}`, refused: REFUSED.test(stderrTail) };
  }
  if (NOT_RUNNABLE.includes(code)) {
    return { problem: `${host} cannot run codemux (${reason}); install it there, or give its path with --codemux` };
  }
  if (code === WRONG_USAGE && /neither a command|too many arguments|unknown command/.test(stderrTail)) {
    return { problem: `the Codemux on ${host} is too old to connect to; update it to ${VERSION}` };
  }
  return { problem: `codemux ended at once on ${host}: ${reason}` };
}

const majorMinor = (version: string) => version.split('.').slice(0, 2).join('.');

/** This machine's window draws the remote core's state, so the two versions may differ only in their patch number. */
export const versionProblem = (host: string, version: string): string | null =>
  majorMinor(version) === majorMinor(VERSION)
    ? null
    : `${host} runs Codemux ${oneLine(version, 40)}, and this is ${VERSION}; update the older one, and restart it`;
