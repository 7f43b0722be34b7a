// How the user's own ssh is run, and what its failures mean. No option here touches authentication or host keys.
import * as z from 'zod';
import { oneLine } from '../../../protocol/text';
import { VERSION } from '../../../protocol/version';

const MAX_SAID_CHARS = 400;
const WRONG_USAGE = 2;
const NOT_RUNNABLE = [126, 127];
const SSH_FAILED = 255;
const REFUSED = /Permission denied|Host key verification failed|Too many authentication failures/;

/** An app leaves its own command in its home, and that one needs neither the PATH nor Node on it. */
const USUAL_COMMAND = `sh -c 'PATH="\${CODEMUX_HOME:-$HOME/.codemux}/bin:$PATH"; exec codemux "$@"' sh`;

export const destinationSchema = z.object({
  host: z.string(),
  /** ssh's configuration file, in place of the user's. */
  sshConfig: z.string().optional(),
  /** What the far shell runs for `codemux`. */
  command: z.string().optional(),
  /** A link that is silent for this long is down. */
  patienceSeconds: z.int(),
  /** A user is at the terminal, to read what ssh has to say. */
  showsSsh: z.boolean().optional(),
});
export type Destination = z.infer<typeof destinationSchema>;

export interface Failure {
  problem: string;
  /** The login was refused, and servers ban those who keep trying. */
  refused?: boolean;
}

export const sshArguments = ({ host, sshConfig, command = USUAL_COMMAND, patienceSeconds }: Destination): string[] => [
  ...(sshConfig ? ['-F', sshConfig] : []),
  // A host may be set up to open a terminal, with tmux in it.
  ...['-T', '-o', 'RemoteCommand=none'],
  ...['--', host, `${command} relay ${patienceSeconds}`],
];

/** Why an ssh ended before the relay greeted. `said` is the end of its standard error. */
export function failureToStart({ host }: Destination, code: number | null, said: string): Failure {
  const words =
    oneLine(
      said
        .trim()
        .split(/\.?\r?\n/)
        .slice(-2)
        .join('; '),
      MAX_SAID_CHARS,
    ) || 'it gave no reason';
  if (code === SSH_FAILED || code === null) {
    return { problem: `ssh could not log in to ${host}: ${words}`, refused: REFUSED.test(said) };
  }
  if (NOT_RUNNABLE.includes(code)) {
    return { problem: `${host} cannot run codemux (${words}); install it there, or give its path with --codemux` };
  }
  if (code === WRONG_USAGE && /neither a command|too many arguments|unknown command/.test(said)) {
    return { problem: `the Codemux on ${host} is too old to connect to; update it to ${VERSION}` };
  }
  return { problem: `codemux ended at once on ${host}: ${words}` };
}

const series = (version: string) => version.split('.').slice(0, 2).join('.');

/** This machine's window draws the far core's state, so they may differ only in their patch number. */
export const misfit = (host: string, version: string): string | null =>
  series(version) === series(VERSION)
    ? null
    : `${host} runs Codemux ${oneLine(version, 40)}, and this is ${VERSION}; update the older one, and restart it`;
