// Reports the state of an agent's hooks, as `codemux hooks status` shows it.
import { codeOf, messageOf } from '../../../protocol/errors';
import type { AnsweringMode } from '../../../protocol/integrations';
import { fingerprint } from '../shared/install/backups';
import { isReadOnly, readConfig, readOnlyProblem, withFileErrors } from '../shared/install/config-file';
import type { Edit } from '../shared/install/edits/edit';
import { optedOut, reportsEverywhere } from '../shared/install/records';
import type { HookContext, HookedAgent, HookLocation, HookTarget } from '../shared/install/types';
import { agentVersion } from '../shared/install/version';
import { commandOf, problemAt, requireOwnScope, requireSupport, targetOf } from './location';
import { answeringAt, locationInMode } from './mode';

interface InstallState {
  /**
   * `uninstalled`: removed by the user's choice. `ignored`: present, but the agent will not run them. `edited`: changed
   * by hand, so only --force replaces them. `conflict`: they cannot be installed here.
   */
  state: 'installed' | 'outdated' | 'ignored' | 'edited' | 'missing' | 'uninstalled' | 'conflict' | 'unreadable';
  /** The registered events. Empty for a plugin, which subscribes to events itself. */
  events: string[];
  problem: string | null;
}

export interface HookStatus extends HookTarget, InstallState {
  agent_version: string | null;
  /**
   * Whether the user has trusted the hooks in the agent. Null for an agent that asks for no review of its hooks, or
   * does not say.
   */
  trusted: boolean | null;
  /** Whether the agent also reports from outside Codemux's panes. Null for an agent that reports no status. */
  everywhere: boolean | null;
  /** Whether the hooks wait for the user's answers. Null for an agent that cannot be answered. */
  answering: AnsweringMode | null;
  advice: string | null;
}

const inspect = (edit: Edit) =>
  withFileErrors(edit.file, () => {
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

function installStateOf(agent: HookedAgent, location: HookLocation, version: string | null): InstallState {
  const isOptedOut = location.project === undefined && optedOut.has(location.paths, agent.name);
  try {
    requireSupport(agent);
    requireOwnScope(location);
    const files = agent.edits(location, version).map(inspect);
    const events = files.flatMap((file) => file.events);
    const protection = files.find((file) => file.protection)?.protection;
    if (protection) return { state: 'edited', events, problem: protection };
    const refusal = files.find((file) => file.refusal)?.refusal ?? null;
    if (!files[0]?.isIn) return { state: isOptedOut ? 'uninstalled' : 'missing', events: [], problem: refusal };
    const problem = problemAt(agent, location);
    if (problem) return { state: 'ignored', events, problem };
    return { state: files.every((file) => file.isCurrent) ? 'installed' : 'outdated', events, problem: refusal };
  } catch (error) {
    const state = codeOf(error) === 'refused' ? 'conflict' : 'unreadable';
    return { state: isOptedOut ? 'uninstalled' : state, events: [], problem: messageOf(error) };
  }
}

/** Changes whenever Codemux's entries in the agent's settings do. Null unless they are in place, and may run. */
export function hooksFingerprint(agent: HookedAgent, context: HookContext, { state }: InstallState): string | null {
  if (!['installed', 'outdated', 'edited'].includes(state)) return null;
  const entries = agent.edits(locationInMode(agent, context), null).map(({ file, add }) => [file, add('')]);
  return fingerprint(JSON.stringify([state, entries]));
}

interface StatusOptions {
  /** Only read files. The version and the trust are then null, since finding them means running the agent. */
  quick?: boolean;
  /** The answering mode to compare the installed hooks with. Defaults to the mode that they have now. */
  ask?: boolean;
}

export async function status(
  agent: HookedAgent,
  context: HookContext,
  { quick, ask }: StatusOptions = {},
): Promise<HookStatus> {
  const version = quick ? null : await agentVersion(agent, commandOf(agent, context.env), context.env);
  const location = locationInMode(agent, context, ask);
  const installState = installStateOf(agent, location, version);
  const isActive = installState.state === 'installed' || installState.state === 'outdated';
  const trust = isActive && !quick ? await agent.trust?.(agent.command, location) : null;
  const trusted = trust?.trusted ?? null;
  // For an agent that has its hooks reviewed, the advice is to trust them, so it applies only while they are untrusted.
  const isAdvised = isActive && (!agent.trust || trusted === false);
  return {
    ...targetOf(agent, location),
    ...installState,
    ...(trust?.obstacle && { state: 'ignored', problem: problemAt(agent, location, trust.obstacle) }),
    agent_version: version,
    trusted,
    everywhere: agent.paneless ? null : reportsEverywhere.has(context.paths, agent.name),
    answering: answeringAt(agent, location),
    advice: isAdvised ? (agent.advice?.(location) ?? null) : null,
  };
}
