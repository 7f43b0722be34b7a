import * as registry from './registry';
import type { AgentDefinition } from './shared/definition';

const positionOf = ({ position = Number.MAX_SAFE_INTEGER }: AgentDefinition) => position;

/** The built-in agents by kind, in the order in which they are listed to the user. */
export const DEFINITIONS: ReadonlyMap<string, AgentDefinition> = new Map(
  Object.entries<AgentDefinition>(registry).sort(([, one], [, other]) => positionOf(one) - positionOf(other)),
);

/**
 * The definition of a built-in agent. Undefined for a kind that is unknown, or is known only from a user's manifest.
 */
export const definitionOf = (kind: string | null | undefined): AgentDefinition | undefined =>
  DEFINITIONS.get(kind ?? '');
