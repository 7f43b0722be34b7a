// Reads which hooks the user has trusted in Codex. Only the user may grant trust, so nothing here writes.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import * as z from 'zod';
import { asDetail } from '../../../protocol/text';
import { homeIn } from '../../system/home';
import { isHookCommand } from '../shared/install/command';
import { peekText } from '../shared/install/peek';
import type { HookLocation, TrustResult } from '../shared/install/types';
import { Rpc } from './rpc';

const TIME_LIMIT_MS = 15_000;
/** With plugins on, the server would begin by fetching their catalogue from GitHub. */
const ARGUMENTS = ['-c', 'features.plugins=false', 'app-server'];

const hookSchema = z.object({
  command: z.unknown().optional(),
  source: z.string(),
  enabled: z.boolean().default(true),
  trustStatus: z.string(),
});
const errorsSchema = z.array(z.object({ message: z.string() })).catch([]);
const listSchema = z.object({ data: z.array(z.object({ hooks: z.array(hookSchema), errors: errorsSchema })) });

/** The result of `hooks/list`, or null when Codex is missing, fails or hangs. Waits for Codex to exit. */
async function listHooks(command: string, { env, project }: HookLocation) {
  const cwd = project ?? homeIn(env);
  const child = spawn(command, ARGUMENTS, { env, cwd, stdio: ['pipe', 'pipe', 'ignore'] });
  const rpc = new Rpc({ label: 'Codex', emit() {} }, child);
  const exited = once(child, 'close', { signal: AbortSignal.timeout(TIME_LIMIT_MS) }).catch(() => {
    // npm's launcher passes SIGTERM on to the real program, which it cannot do with SIGKILL.
    child.kill();
    for (const pipe of [child.stdin, child.stdout]) pipe.destroy();
    child.unref();
  });
  try {
    await rpc.call('initialize', { clientInfo: { name: 'codemux', version: '1' } }, z.unknown());
    rpc.notify('initialized');
    return await rpc.call('hooks/list', { cwds: [cwd] }, listSchema);
  } catch {
    return null;
  } finally {
    child.stdin.end();
    await exited;
  }
}

/** Whether Codex will run all of Codemux's hooks in this scope. Null when it does not say. */
export async function codexTrust(command: string, location: HookLocation): Promise<TrustResult | null> {
  const listed = (await listHooks(command, location))?.data[0];
  if (!listed) return null;
  const source = location.project === undefined ? 'user' : 'project';
  const ours = listed.hooks.filter((hook) => hook.source === source && isHookCommand(hook.command));
  if (ours.length > 0)
    return { trusted: ours.every(({ enabled, trustStatus }) => enabled && trustStatus === 'trusted') };
  const [error] = listed.errors;
  if (error) return { obstacle: `${asDetail(error.message)}; mend that file` };
  // A project's hooks are listed only once its folder is trusted, which Codex asks for by itself.
  if (source === 'project') return null;
  return { obstacle: `it lists none of them; see whether ${configIn(location)} or a managed policy turns hooks off` };
}

export const configIn = ({ userFolder }: HookLocation): string => path.join(userFolder, 'config.toml');

/**
 * Whether config.toml records trust for the hook group at this position. A match for a different hooks.json does no
 * harm.
 */
export function hasTrustAt(location: HookLocation, event: string, index: number): boolean {
  const snakeCase = event.replace(/\B[A-Z]/g, '_$&').toLowerCase();
  return peekText(configIn(location)).includes(`hooks.json:${snakeCase}:${index}:`);
}
