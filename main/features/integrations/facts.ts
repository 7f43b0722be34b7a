// The state of one agent's integration, read from its configuration files and by running its program.
import type { AgentFacts } from '../../../protocol/integrations';
import { commandOf, type HookContext, type HookedAgent, hooksFingerprint, isInUse, status } from '../../agents/hooks';
import { compareVersions } from '../../agents/shared/install/version';
import { findExecutable } from '../../terminals/executables';
import { hookFault, silentFault } from './faults';
import { findRecord, programFile } from './heard-records';

const REGISTERED = ['installed', 'outdated', 'ignored', 'edited'];

export interface FactsContext extends HookContext {
  env: Record<string, string>;
  /** The setting `register_hooks`. */
  registers: boolean;
}

/**
 * Collects the facts about an agent. With `quick`, the agent is not started, so its version and whether it trusts the
 * hooks stay unknown.
 */
export async function factsOf(agent: HookedAgent, context: FactsContext, { quick = false } = {}): Promise<AgentFacts> {
  const executable = findExecutable(commandOf(agent, context.env), context.env);
  // Check this before calling `status`, which asks the agent for its version and so can make the agent create its
  // folder.
  const isExpected = context.registers && isInUse(agent, context);
  const found = await status(agent, context, { quick: quick || !executable });
  const isAbsent = found.state === 'missing' || found.state === 'conflict';
  const isBroken = found.state === 'unreadable' || found.state === 'ignored';
  // A program that is not on the PATH may be behind an alias, so a broken file that start-up reports is still a fault.
  const matters = executable ? isExpected || !isAbsent : isExpected && isBroken;
  const { agent_version } = found;
  const { testedVersion = null } = agent;
  const hooks = hooksFingerprint(agent, context, found);
  const program = programFile(executable)?.id ?? null;
  const record = hooks ? findRecord(context.paths, agent.name, { agent_version, program, hooks }) : undefined;
  const heardAt = record?.outcome === 'heard' ? record.at : null;
  const silent = record?.outcome === 'silent';
  return {
    agent: agent.name,
    label: agent.label,
    installed: executable !== null,
    executable,
    version: agent_version,
    tested_version: testedVersion,
    newer_than_tested: !!agent_version && !!testedVersion && compareVersions(agent_version, testedVersion) > 0,
    registered: REGISTERED.includes(found.state),
    hooked: !silent && (found.trusted ?? heardAt !== null),
    heard_at: heardAt,
    silent,
    uninstalled: found.state === 'uninstalled',
    trusted: found.trusted,
    everywhere: found.everywhere,
    answering: found.answering,
    file: found.file,
    fault: matters ? (hookFault(found) ?? (silent ? silentFault(agent) : null)) : null,
    advice: executable && found.trusted !== false ? found.advice : null,
  };
}
