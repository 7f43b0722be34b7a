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
  ['copilot', copilot],
]);

export const dialectOf: MakeDialect = (context, requests) => DIALECTS.get(context.dialect)?.(context, requests) ?? {};
