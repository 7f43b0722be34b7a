import { messageOf } from '../../protocol/errors';
import { agentsNamed } from './agents';
import { install } from './installer';
import { noticesOf } from './notices';
import { isOptedOut } from './records';
import type { HookContext, HookedAgent, Notice } from './types';

async function register(agent: HookedAgent, context: HookContext): Promise<Notice[]> {
  try {
    return isOptedOut(context.paths, agent.name) ? [] : noticesOf(await install(agent, context));
  } catch (error) {
    return [{ level: 'error', text: `Could not register with ${agent.label}: ${messageOf(error)}.` }];
  }
}

/** Registers with every agent that the user has not uninstalled. Never rejects, and is silent when all was in order. */
export async function registerAtStartup(context: Omit<HookContext, 'project'>): Promise<Notice[]> {
  const notices = await Promise.all(agentsNamed().map((agent) => register(agent, context)));
  return notices.flat();
}
