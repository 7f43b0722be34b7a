// How an agent's hooks stand.
import { codeOf, messageOf } from '../../../protocol/errors';
import type { AnsweringMode } from '../../../protocol/integrations';
import { explaining, isReadOnly, readConfig, readOnlyProblem } from '../shared/install/config-file';
import type { Edit } from '../shared/install/edits/edit';
import { optedOut, reportsEverywhere } from '../shared/install/records';
import type { HookContext, HookedAgent, Site, Subject } from '../shared/install/types';
import { programVersion } from '../shared/install/version';
import { answeringAt, siteInMode } from './mode';
import { commandOf, problemAt, requireOwnScope, requireSupport, subjectOf } from './site';

interface Standing {
  /**
   * `uninstalled` is absent by the user's choice, `ignored` is present but not run by the agent, `edited` is changed
   * only by force, and `conflict` cannot be installed here.
   */
  state: 'installed' | 'outdated' | 'ignored' | 'edited' | 'missing' | 'uninstalled' | 'conflict' | 'unreadable';
  /** Empty for a plugin, which chooses its own. */
  events: string[];
  problem: string | null;
}

export interface HookStatus extends Subject, Standing {
  agent_version: string | null;
  /** Null for an agent that asks for no review of its hooks, or does not say. */
  trusted: boolean | null;
  /** Null for one that reports no status. */
  everywhere: boolean | null;
  /** Null for one that cannot be answered. */
  answering: AnsweringMode | null;
  advice: string | null;
}

const inspect = (edit: Edit) =>
  explaining(edit.file, () => {
    const config = readConfig(edit.file);
    const text = config.text ?? '';
    const isCurrent = edit.add(text) === text;
    const protection = edit.protection?.(text);
    return {
      isIn: edit.isIn(text),
      isCurrent,
      refusal: !isCurrent && isReadOnly(config) ? readOnlyProblem(edit.file) : null,
      events: edit.events?.(text) ?? [],
      protection: protection && `${edit.file} ${protection}`,
    };
  });

function standingOf(agent: HookedAgent, site: Site, version: string | null): Standing {
  const isOptedOut = site.project === undefined && optedOut.has(site.paths, agent.name);
  try {
    requireSupport(agent);
    requireOwnScope(site);
    const files = agent.edits(site, version).map(inspect);
    const events = files.flatMap((file) => file.events);
    const protection = files.find((file) => file.protection)?.protection;
    if (protection) return { state: 'edited', events, problem: protection };
    const refusal = files.find((file) => file.refusal)?.refusal ?? null;
    if (!files[0]?.isIn) return { state: isOptedOut ? 'uninstalled' : 'missing', events: [], problem: refusal };
    const problem = problemAt(agent, site);
    if (problem) return { state: 'ignored', events, problem };
    return { state: files.every((file) => file.isCurrent) ? 'installed' : 'outdated', events, problem: refusal };
  } catch (error) {
    const state = codeOf(error) === 'refused' ? 'conflict' : 'unreadable';
    return { state: isOptedOut ? 'uninstalled' : state, events: [], problem: messageOf(error) };
  }
}

interface StatusOptions {
  /** Only reads files: the version and the trust, for which the agent has to run, are null. */
  quick?: boolean;
  /** The mode to compare with. By default, the one that the hooks have. */
  ask?: boolean;
}

export async function status(
  agent: HookedAgent,
  context: HookContext,
  { quick, ask }: StatusOptions = {},
): Promise<HookStatus> {
  const version = quick ? null : await programVersion(commandOf(agent, context.env), context.env);
  const site = siteInMode(agent, context, ask);
  const standing = standingOf(agent, site, version);
  const isActive = standing.state === 'installed' || standing.state === 'outdated';
  const verdict = isActive && !quick ? await agent.trust?.(agent.command, site) : null;
  const trusted = verdict?.trusted ?? null;
  // The advice of an agent that reviews its hooks is to trust them.
  const isAdvised = isActive && (!agent.trust || trusted === false);
  return {
    ...subjectOf(agent, site),
    ...standing,
    ...(verdict?.obstacle && { state: 'ignored', problem: problemAt(agent, site, verdict.obstacle) }),
    agent_version: version,
    trusted,
    everywhere: agent.paneless ? null : reportsEverywhere.has(context.paths, agent.name),
    answering: answeringAt(agent, site),
    advice: isAdvised ? (agent.advice?.(site) ?? null) : null,
  };
}
