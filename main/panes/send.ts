// Sends a prompt or a command for a script or another agent, and optionally waits for the turn that it starts.
import { CodemuxError } from '../../protocol/errors';
import type { SendResult } from '../../protocol/send';
import { definitionOf } from '../agents/definitions';
import { withoutMentions } from '../agents/shared/mentions';
import { pastable } from '../terminals/keeper/input';
import { entryOf } from './bus-entry';
import { type AnyPane, asTerminal } from './kinds';
import { awaitCommand, awaitTurn } from './outcome';
import type { WaitLimits } from './wait';

/** Removes control characters, which a paste would drop, and trailing newlines, because Enter is pressed afterwards. */
function asTyped(text: string): string {
  const plain = pastable(text);
  let end = plain.length;
  while (plain[end - 1] === '\n') end--;
  return plain.slice(0, end);
}

export function asPrompt(text: string): string {
  const prompt = asTyped(text);
  if (prompt.trim() === '') throw new CodemuxError('empty_agent_prompt', 'the prompt is empty; give some text');
  return prompt;
}

const agentOf = (pane: AnyPane) => (pane.kind === 'chat' ? pane.agent : pane.state.agent);

/** The text, with each `@name` kept from making the pane's agent attach a file. */
export const asLiteral = (text: string, pane: AnyPane): string =>
  pane.kind === 'browser' ? text : withoutMentions(text, definitionOf(agentOf(pane))?.mentions, pane.kind);

export async function send(
  pane: AnyPane,
  request: { text: string; shell?: boolean; literal?: boolean; wait?: boolean; picture?: string },
  limits: WaitLimits,
): Promise<SendResult> {
  const { shell, wait, picture } = request;
  const typed = shell ? asTyped(request.text) : asPrompt(request.text);
  const text = request.literal && !shell ? asLiteral(typed, pane) : typed;
  const before = await pane.ability('prompts').send({ text, shell, picture, limits }, () => pane.state);
  if (!wait) return entryOf(pane);
  return shell ? awaitCommand(asTerminal(pane), before, limits) : awaitTurn(pane, before, limits);
}
