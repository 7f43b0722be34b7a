// Who sent a hook, as far as the hook itself says: the agent's working folder, and the subagent if it is one.
import { asTitle } from '../../../protocol/text';
import type { Manifest } from './manifest';
import { type Payload, pathAt, textAt } from './payload';

export interface HookAsker {
  cwd?: string;
  subagent?: string;
}

export function askerIn({ fields }: Manifest, payload: Payload): HookAsker {
  const cwd = pathAt(payload, ...fields.cwd);
  const subagentId = textAt(payload, ...fields.subagent);
  // Codemux's own plugins send `subagent`. An agent's hooks send an id, and most of them its type too.
  const subagent = textAt(payload, 'subagent') ?? (subagentId && (textAt(payload, 'agent_type') ?? subagentId));
  return { ...(cwd && { cwd }), ...(subagent && { subagent: asTitle(subagent) }) };
}
