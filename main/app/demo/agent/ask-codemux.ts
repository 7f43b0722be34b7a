// Shows the scripted agent's permission request in Codemux's sidebar, as a real agent's hook does when answering is on.
import { formatCaller } from '../../../../protocol/caller';
import { ALLOW, DENY } from '../../../../protocol/choices';
import { codemuxHome } from '../../../system/home';
import { reachApp } from '../../../system/rpc/control-client';

const TIMEOUT_MS = 86_400_000;

/** Whether the user allowed it. Null when no answer came from Codemux. `signal` withdraws the question. */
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
      timeout_ms: TIMEOUT_MS,
    })
    .finally(app.close);
  return outcome.state === 'answered' ? outcome.answer.choices.includes(ALLOW.id) : null;
}
