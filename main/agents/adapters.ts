import { claudeAdapter } from './claude/adapter';
import { codexAdapter } from './codex/adapter';
import { copilotAdapter } from './copilot/adapter';
import { geminiAdapter } from './gemini/adapter';
import { hermesAdapter } from './hermes/adapter';
import { museAdapter } from './muse/adapter';
import { opencodeAdapter } from './opencode/adapter';
import { piAdapter } from './pi/adapter';
import type { Adapter } from './shared/adapter';

const ADAPTERS = new Map<string | null, Adapter>([
  ['claude', claudeAdapter],
  ['codex', codexAdapter],
  ['copilot', copilotAdapter],
  ['gemini', geminiAdapter],
  ['hermes', hermesAdapter],
  ['kilo', opencodeAdapter],
  ['muse', museAdapter],
  ['opencode', opencodeAdapter],
  ['pi', piAdapter],
]);

/** Undefined for an agent whose manifest says all. */
export const adapterFor = (agent: string | null): Adapter | undefined => ADAPTERS.get(agent);
