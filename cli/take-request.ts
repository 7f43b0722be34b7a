// The hook that waits for the user's decision. It uses the control socket, because another user could take over a TCP port.
import { text } from 'node:stream/consumers';
import type { Command } from 'commander';
import { parseJson } from '../protocol/json';
import { wholeNumber } from './arguments';
import { forwardedVariables } from './bus';
import { call } from './call';

/** Prints the decision, or nothing. The hook scripts and plugins that run this treat any failure as no decision. */
async function takeRequest(agent: string, seconds: number): Promise<void> {
  const left = () => Math.max(0, seconds * 1000 - performance.now());
  // A frozen app never answers, and plugins that run this command have no time-out of their own.
  setTimeout(() => process.exit(), left()).unref();
  const { decision } = await call('hook.ask', {
    agent,
    terminal_id: (process.env.CODEMUX_HOOK_PORT && process.env.CODEMUX_SESSION_ID) || undefined,
    pid: process.pid,
    payload: Object(parseJson(await text(process.stdin))),
    env: forwardedVariables(),
    timeout_ms: left(),
  });
  if (decision) process.stdout.write(JSON.stringify(decision));
}

export function addTakeRequestCommand(program: Command): void {
  program
    .command('take-request', { hidden: true })
    .argument('<agent>')
    .argument('<seconds>', 'how long the agent waits for its hook', wholeNumber(1))
    .action(takeRequest);
}
