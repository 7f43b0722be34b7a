// How Codemux stands with one agent, from its files and its program.
import type { AgentFacts } from '../../protocol/integrations';
import { type HookContext, type HookedAgent, isInUse, status } from '../hooks';
import { findExecutable } from '../terminals/executables';
import { hookFault } from './faults';

const HOOKED = ['installed', 'outdated', 'ignored', 'edited'];

export interface FactsContext extends HookContext {
  env: Record<string, string>;
  /** The setting `register_hooks`. */
  registers: boolean;
}

/** With `quick`, the agent is not started, so its version and its trust stay unknown. */
export async function factsOf(agent: HookedAgent, context: FactsContext, { quick = false } = {}): Promise<AgentFacts> {
  const executable = findExecutable(agent.command, context.env);
  const found = await status(agent, context, { quick: quick || !executable });
  const isAbsent = found.state === 'missing' || found.state === 'conflict';
  const isExpected = !isAbsent || (context.registers && isInUse(agent, context));
  return {
    agent: agent.name,
    label: agent.label,
    installed: executable !== null,
    executable,
    version: found.agent_version,
    hooked: HOOKED.includes(found.state),
    uninstalled: found.state === 'uninstalled',
    trusted: found.trusted,
    everywhere: found.everywhere,
    file: found.file,
    fault: executable && isExpected ? hookFault(found) : null,
    advice: executable && found.trusted !== false ? found.advice : null,
  };
}
