import { windowMessageOf } from '../../../protocol/errors';
import { withTildes } from '../../../protocol/tildes';
import { homeIn } from '../../system/home';
import { Manifests } from '../manifests';
import { backupFolder } from '../shared/install/backups';
import { optedOut } from '../shared/install/records';
import type { HookContext, InstallNotice } from '../shared/install/types';
import { agentsNamed } from './agents';
import { type HookChange, install } from './installer';
import { isInUse } from './location';
import { listOf } from './notices';

export interface Registered {
  notices: InstallNotice[];
  /** The agents whose files changed. */
  changed: string[];
}

/** One short notice, however many agents there are. What the user has to do gets a notice of its own. */
function summaryOf(changes: HookChange[], { paths }: HookContext): InstallNotice[] {
  const isSeveral = changes.length > 1;
  const sentence = (verb: string, action: HookChange['action']) => {
    const names = changes
      .filter((change) => change.action === action)
      .map(({ label, file }) => (isSeveral ? label : `${label} (${file})`));
    return names.length > 0 && `${verb} Codemux's hooks for ${listOf(names)}.`;
  };
  const sentences = [
    sentence('Added', 'installed'),
    sentence('Updated', 'updated'),
    isSeveral && 'Integrations names the files.',
    changes.some(({ files }) => files.some(({ backup }) => backup)) && `Backups are in ${backupFolder(paths)}.`,
  ];
  const texts = [sentences.filter(Boolean).join(' '), ...changes.map(({ advice }) => advice)];
  return texts.flatMap((text) => (text ? { level: 'info', text } : []));
}

/**
 * Installs the hooks of the agents in use, except those that the user uninstalled. Never rejects, and gives no notice
 * if nothing changed.
 */
export async function registerAtStartup(context: Omit<HookContext, 'project'>): Promise<Registered> {
  const agents = agentsNamed(undefined, new Manifests(context.paths.manifests)).filter(
    (agent) => isInUse(agent, context) && !optedOut.has(context.paths, agent.name),
  );
  const errors: InstallNotice[] = [];
  const changes = await Promise.all(
    agents.map(async (agent) => {
      try {
        const change = await install(agent, context);
        if (change.problem) errors.push({ level: 'error', text: `${change.problem}.` });
        return change.action === 'unchanged' ? [] : [change];
      } catch (error) {
        const wayOut = 'To do without, choose Remove hooks in Integrations.';
        errors.push({
          level: 'error',
          text: `Could not register with ${agent.label}: ${windowMessageOf(error)}. ${wayOut}`,
        });
        return [];
      }
    }),
  );
  const made = changes.flat();
  const notices = [...errors, ...summaryOf(made, context)].map(({ level, text }) => ({
    level,
    text: withTildes(text, homeIn(context.env)),
  }));
  return { notices, changed: made.map(({ agent }) => agent) };
}
