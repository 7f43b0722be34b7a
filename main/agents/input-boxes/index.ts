import { type BoxReader, readMarkedBox } from './box';
import { readCodexBox } from './codex';
import { readCopilotBox } from './copilot';
import { readGeminiBox } from './gemini';
import { readOpenCodeBox } from './opencode';
import { readPiBox } from './pi';

export type { InputBox, Screen } from './box';

/** By kind of agent. All of these also take a prompt in mid-turn. */
export const BOX_READERS: ReadonlyMap<string, BoxReader> = new Map([
  ['claude', readMarkedBox],
  ['codex', readCodexBox],
  ['copilot', readCopilotBox],
  ['gemini', readGeminiBox],
  ['kilo', readOpenCodeBox],
  ['opencode', readOpenCodeBox],
  ['pi', readPiBox],
]);
