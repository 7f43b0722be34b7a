// A prompt or a command from a script or another agent, and the wait for what it starts.
import { CodemuxError, codeOf } from '../../protocol/errors';
import type { BusEntry } from '../../protocol/status';
import { pastable } from '../terminals/keeper/input';
import { entryOf } from './bus';
import type { Pane } from './pane';
import type { Stamp } from './stamp';
import { asTerminal } from './terminal-pane';
import { awaitCommand } from './typing';
import { type Patience, untilPane } from './wait';

const TURN_STARTS_WITHIN_MS = 10_000;

async function awaitTurn(pane: Pane, before: Stamp, patience: Patience): Promise<BusEntry> {
  const isWorking = () => pane.state.shown.status === 'working';
  const hasBegun = () => isWorking() || pane.stamp.seq !== before.seq;
  const deadline = Math.min(patience.deadline ?? Infinity, Date.now() + TURN_STARTS_WITHIN_MS);
  await untilPane(pane, hasBegun, entryOf, { ...patience, deadline }).catch((error) => {
    if (codeOf(error) !== 'timeout') throw error;
    const code = deadline === patience.deadline ? 'timeout' : 'agent_not_ready';
    throw new CodemuxError(code, `the text was sent, but no turn has begun; look with codemux read ${pane.id}`);
  });
  return untilPane(pane, () => !isWorking(), entryOf, patience);
}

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

export async function send(pane: Pane, request: { text: string; shell?: boolean; wait?: boolean }, patience: Patience) {
  const { shell, wait } = request;
  const text = shell ? asTyped(request.text) : asPrompt(request.text);
  const before = await pane.deliver({ text, shell, patience }, ({ stamp }) => stamp);
  if (!wait) return entryOf(pane);
  return shell ? awaitCommand(asTerminal(pane), patience) : awaitTurn(pane, before, patience);
}
