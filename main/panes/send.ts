// A prompt or a command from a script or another agent, and the wait for what it starts.
import { CodemuxError } from '../../protocol/errors';
import type { SendResult } from '../../protocol/send';
import { pastable } from '../terminals/keeper/input';
import { entryOf } from './bus';
import { awaitCommand, awaitTurn } from './outcome';
import type { Pane } from './pane';
import { asTerminal } from './terminal/terminal-pane';
import type { Patience } from './wait';

/** Without control characters, which a paste leaves out, and without the line ends that Enter stands for. */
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

export async function send(
  pane: Pane,
  request: { text: string; shell?: boolean; wait?: boolean },
  patience: Patience,
): Promise<SendResult> {
  const { shell, wait } = request;
  const text = shell ? asTyped(request.text) : asPrompt(request.text);
  const before = await pane.deliver({ text, shell, patience }, ({ state }) => state);
  if (!wait) return entryOf(pane);
  return shell ? awaitCommand(asTerminal(pane), before, patience) : awaitTurn(pane, before, patience);
}
