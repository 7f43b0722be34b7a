// Reads which hooks Codex's user has trusted. Granting trust is the user's alone, so nothing here writes.
import { spawn } from 'node:child_process';
import path from 'node:path';
import * as z from 'zod';
import { asDetail } from '../../../protocol/text';
import { homeIn } from '../../system/home';
import { readLines } from '../../system/lines';
import { isHookCommand } from '../shared/install/command';
import { peekText } from '../shared/install/peek';
import type { Site, Verdict } from '../shared/install/types';

const PATIENCE_MS = 15_000;
/** With plugins on, the server would begin by fetching their catalogue from GitHub. */
const ARGUMENTS = ['-c', 'features.plugins=false', 'app-server'];
const [INITIALIZE, LIST] = [1, 2];

const replySchema = z.object({ id: z.int(), method: z.undefined().optional(), result: z.unknown().optional() });
const hookSchema = z.object({
  command: z.unknown().optional(),
  source: z.string(),
  enabled: z.boolean().default(true),
  trustStatus: z.string(),
});
const errorsSchema = z.array(z.object({ message: z.string() })).catch([]);
const listSchema = z.object({ data: z.array(z.object({ hooks: z.array(hookSchema), errors: errorsSchema })) });

function replyIn(line: string) {
  try {
    return replySchema.parse(JSON.parse(line));
  } catch {
    return null;
  }
}

/** The result of `hooks/list`, or undefined when Codex is missing, fails or hangs. */
function listHooks(command: string, { env, project }: Site): Promise<unknown> {
  return new Promise((resolve) => {
    const cwd = project ?? homeIn(env);
    const child = spawn(command, ARGUMENTS, { env, cwd, stdio: ['pipe', 'pipe', 'ignore'] });
    const send = (message: object) => child.stdin.write(`${JSON.stringify(message)}\n`);
    const deadline = setTimeout(() => {
      // npm's launcher passes SIGTERM on to the real program, which it cannot do with SIGKILL.
      child.kill();
      for (const pipe of [child.stdin, child.stdout]) pipe.destroy();
      child.unref();
      resolve(result);
    }, PATIENCE_MS);
    let result: unknown;

    child.stdin.on('error', () => {});
    for (const end of ['error', 'close']) {
      child.on(end, () => {
        clearTimeout(deadline);
        resolve(result);
      });
    }
    readLines(child.stdout, {
      onLine(line) {
        const reply = replyIn(line);
        if (reply?.id === INITIALIZE) {
          send({ method: 'initialized' });
          send({ id: LIST, method: 'hooks/list', params: { cwds: [cwd] } });
        } else if (reply?.id === LIST) {
          result = reply.result;
          child.stdin.end();
        }
      },
    });
    send({ id: INITIALIZE, method: 'initialize', params: { clientInfo: { name: 'codemux', version: '1' } } });
  });
}

/** Whether Codex will run all of Codemux's hooks in this scope. Null when it does not say. */
export async function codexTrust(command: string, site: Site): Promise<Verdict | null> {
  const listed = listSchema.safeParse(await listHooks(command, site)).data?.data[0];
  if (!listed) return null;
  const source = site.project === undefined ? 'user' : 'project';
  const ours = listed.hooks.filter((hook) => hook.source === source && isHookCommand(hook.command));
  if (ours.length > 0)
    return { trusted: ours.every(({ enabled, trustStatus }) => enabled && trustStatus === 'trusted') };
  const [error] = listed.errors;
  if (error) return { obstacle: `${asDetail(error.message)}; mend that file` };
  // A project's hooks are listed only once its folder is trusted, which Codex asks for by itself.
  if (source === 'project') return null;
  return { obstacle: `it lists none of them; see whether ${configIn(site)} or a managed policy turns hooks off` };
}

export const configIn = ({ userFolder }: Site): string => path.join(userFolder, 'config.toml');

/** Whether config.toml keeps trust for a group at this position. A match for another hooks.json does no harm. */
export function hasTrustAt(site: Site, event: string, index: number): boolean {
  const snakeCase = event.replace(/\B[A-Z]/g, '_$&').toLowerCase();
  return peekText(configIn(site)).includes(`hooks.json:${snakeCase}:${index}:`);
}
