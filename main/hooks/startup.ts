import { messageOf } from '../../protocol/errors';
import { Manifests } from '../agents/manifests';
import { agentsNamed } from './agents';
import { backupFolder } from './backups';
import { type HookChange, install } from './installer';
import { listOf } from './notices';
import { optedOut } from './records';
import { isInUse } from './site';
import type { HookContext, HookedAgent, Notice } from './types';

/** One notice, however many agents there are. */
function summaryOf(changes: HookChange[], agents: HookedAgent[], { paths }: HookContext): Notice[] {
  const made = changes.filter(({ action }) => action !== 'unchanged');
  if (made.length === 0) return [];
  const sentence = (verb: string, action: HookChange['action']) => {
    const names = made.filter((change) => change.action === action).map(({ label, file }) => `${label} (${file})`);
    return names.length > 0 && `${verb} Codemux's hooks for ${listOf(names)}.`;
  };
  const restarts = made.filter(({ agent }) => !agents.find(({ name }) => name === agent)?.reloads);
  const sentences = [
    sentence('Added', 'installed'),
    sentence('Updated', 'updated'),
    made.some(({ files }) => files.some(({ backup }) => backup)) && `Backups are in ${backupFolder(paths)}.`,
    restarts.length > 0 &&
      `If ${listOf(
        restarts.map(({ label }) => label),
        'disjunction',
      )} is running, restart it.`,
    ...made.map(({ advice }) => advice),
  ];
  return [{ level: 'info', text: sentences.filter(Boolean).join(' ') }];
}

/** Registers with the agents in use that the user has not uninstalled. Never rejects, and is silent when all was in order. */
export async function registerAtStartup(context: Omit<HookContext, 'project'>): Promise<Notice[]> {
  const agents = agentsNamed(undefined, new Manifests(context.paths.manifests)).filter(
    (agent) => isInUse(agent, context) && !optedOut.has(context.paths, agent.name),
  );
  const errors: string[] = [];
  const register = (agent: HookedAgent) =>
    install(agent, context).catch((error) => {
      errors.push(`Could not register with ${agent.label}: ${messageOf(error)}.`);
      return [];
    });
  const changes = (await Promise.all(agents.map(register))).flat();
  errors.push(...changes.flatMap(({ problem }) => (problem ? [`${problem}.`] : [])));
  return [...summaryOf(changes, agents, context), ...errors.map((text) => ({ level: 'error' as const, text }))];
}
