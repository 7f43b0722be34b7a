// The scripted agent puts its request to Codemux too, as a real one's hook does once answering is on.
import { formatCaller } from '../../../../protocol/caller';
import { ALLOW, DENY } from '../../../../protocol/choices';
import { codemuxHome } from '../../../system/home';
import { reachApp } from '../../../system/rpc/control-client';

const WAITS_MS = 86_400_000;

/** Whether the user allowed it. Null when no answer came from there. `signal` withdraws the question. */
export async function askCodemux(command: string, signal: AbortSignal): Promise<boolean | null> {
  const app = await reachApp(codemuxHome());
  if (!app) return null;
  if (signal.aborted) app.close();
  signal.addEventListener('abort', app.close);
  const outcome = await app.client
    .call('question.ask', {
      kind: 'permission',
      text: `Run: ${command}`,
      body: { format: 'command', text: command },
      choices: [ALLOW, DENY],
      caller: formatCaller({ terminalId: process.env.CODEMUX_SESSION_ID }),
      timeout_ms: WAITS_MS,
    })
    .finally(app.close);
  return outcome.state === 'answered' ? outcome.answer.choices.includes(ALLOW.id) : null;
}
