import type { Adapter } from './adapter';
import { claudeAdapter } from './claude/adapter';

const ADAPTERS = new Map<string | null, Adapter>([['claude', claudeAdapter]]);

/** Undefined for an agent that is known by its program-status reports alone. */
export const adapterFor = (agent: string | null): Adapter | undefined => ADAPTERS.get(agent);
