// Claude's agents view moves a session into a terminal of Claude's daemon, and the Claude in the pane becomes a client.
// Claude does not record which session a client shows. But the client's title is the session's name, and names are
// unique.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { asTitle } from '../../../protocol/text';
import { pidExists } from '../../system/processes';
import type { Adapter, DaemonClient } from '../shared/adapter';

const LIST_TITLE = /(^| · )claude agents$/;
const STATUS_GLYPH = /^[◐◑◒◓✳\u2800-\u28ff]\s*/;
const CLIENT_COMMANDS = ['agents', 'attach'];

/**
 * `sessions/PID.json`. A session under the daemon has a `jobId`. The process that it came from has the same id as
 * `parkedJobId`.
 */
const sessionSchema = z.object({
  pid: z.int().min(1),
  name: z.string().default(''),
  jobId: z.string().optional(),
  parkedJobId: z.string().optional(),
  unwatched: z.boolean().default(false),
});
const jobSchema = z.object({ respawnFlags: z.array(z.string()) });

const folderOf = (env: Record<string, string>) => env.CLAUDE_CONFIG_DIR || path.join(env.HOME ?? '', '.claude');

function read<Content>(schema: z.ZodType<Content>, ...file: string[]): Content | undefined {
  try {
    return schema.parse(JSON.parse(readFileSync(path.join(...file), 'utf8')));
  } catch {
    // These files are internal to Claude: one may be missing, half written or in a new format.
    return undefined;
  }
}

function sessionsUnderDaemon(folder: string) {
  try {
    const sessions = readdirSync(folder).flatMap((name) => read(sessionSchema, folder, name) ?? []);
    return sessions.filter(({ jobId, pid }) => jobId && pidExists(pid));
  } catch {
    return [];
  }
}

export const daemonSession: Adapter['daemonSession'] = ({ pid, argv, env, title }: DaemonClient) => {
  const folder = path.join(folderOf(env), 'sessions');
  const [, command = '', argument] = argv;
  const parked = read(sessionSchema, folder, `${pid}.json`)?.parkedJobId;
  if (!parked && !CLIENT_COMMANDS.includes(command)) return null;

  const sessions = sessionsUnderDaemon(folder);
  const own = sessions.find(({ jobId }) => jobId === (command === 'attach' ? argument : parked));
  if (LIST_TITLE.test(title)) return own ? { pid: own.pid, isOpen: false } : null;
  const [named, namesake] = sessions.filter(({ name }) => name && asTitle(name) === title.replace(STATUS_GLYPH, ''));
  if (named && !namesake) return { pid: named.pid, isOpen: true };
  // The title is turned off, or the session has no name yet.
  return own ? { pid: own.pid, isOpen: !own.unwatched } : null;
};

/**
 * The daemon runs a session in a process that it started earlier, so the session's options are not on that command
 * line.
 */
export const launchArgs: Adapter['launchArgs'] = (pid, env) => {
  const job = read(sessionSchema, folderOf(env), 'sessions', `${pid}.json`)?.jobId;
  return (job && read(jobSchema, folderOf(env), 'jobs', job, 'state.json')?.respawnFlags) || null;
};
