import type { Adapter } from './adapter';
import { claudeAdapter } from './claude/adapter';
import { codexAdapter } from './codex';
import { copilotAdapter } from './copilot';
import { geminiAdapter } from './gemini';
import { hermesAdapter } from './hermes';
import { museAdapter } from './muse';
import { opencodeAdapter } from './opencode';
import { piAdapter } from './pi';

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
