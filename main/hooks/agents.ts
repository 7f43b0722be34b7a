import { CodemuxError } from '../../protocol/errors';
import { asTitle } from '../../protocol/text';
import { claude } from './claude';
import type { HookedAgent } from './types';

const AGENTS = [claude];

/** The agent with this name or alias; without one, all of them. */
export function agentsNamed(name?: string): HookedAgent[] {
  if (name === undefined) return AGENTS;
  const agent = AGENTS.find((known) => [known.name, ...known.aliases].includes(name.toLowerCase()));
  if (agent) return [agent];
  const names = AGENTS.map((known) => known.name).join(', ');
  throw new CodemuxError('invalid_request', `there are no hooks for "${asTitle(name)}"; choose from: ${names}`);
}
