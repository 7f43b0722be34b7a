import { readCodexBox } from './codex/input-box';
import { readCopilotBox } from './copilot/input-box';
import { readGeminiBox } from './gemini/input-box';
import { readOpenCodeBox } from './opencode/input-box';
import { readPiBox } from './pi/input-box';
import { type BoxReader, readMarkedBox } from './shared/input-box';

export type { InputBox, Screen } from './shared/input-box';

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
