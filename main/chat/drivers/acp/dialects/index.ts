import path from 'node:path';
import { copilot } from './copilot';
import { cursor } from './cursor';
import type { MakeDialect } from './dialect';
import { gemini } from './gemini';
import { openCode } from './opencode';

const DIALECTS = new Map<string, MakeDialect>([
  ['opencode', openCode('opencode')],
  ['kilo', openCode('kilo')],
  ['gemini', gemini],
  ['cursor', cursor],
  ['cursor-agent', cursor],
  ['copilot', copilot],
]);

/** By the program's name or else the label, so that a user's own manifest for one of these agents gets its dialect too. */
export const dialectOf: MakeDialect = (context, requests) => {
  const make = DIALECTS.get(path.parse(context.program).name) ?? DIALECTS.get(context.label.toLowerCase());
  return make?.(context, requests) ?? {};
};
