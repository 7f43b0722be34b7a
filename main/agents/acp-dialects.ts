import { copilot } from './copilot/chat';
import { cursor } from './cursor/chat';
import { gemini } from './gemini/chat';
import { openCode } from './opencode/chat';
import type { MakeDialect } from './shared/chat/acp/dialect';

const DIALECTS = new Map<string, MakeDialect>([
  ['opencode', openCode('opencode')],
  ['kilo', openCode('kilo')],
  ['gemini', gemini],
  ['cursor', cursor],
  ['copilot', copilot],
]);

export const dialectOf: MakeDialect = (context, requests) => DIALECTS.get(context.dialect)?.(context, requests) ?? {};
