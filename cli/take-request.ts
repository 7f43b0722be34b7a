// The hook that waits for the user's decision. It uses the control socket, because another user could take over a TCP port.
import { text } from 'node:stream/consumers';
import type { Command } from 'commander';
import { KINDS_THAT_HIDE_DIALOG } from '../main/agents/names';
import type { Hook } from '../main/agents/shared/adapter';
import { ancestorsOf, isAlive, type ProcessRef, refOf } from '../main/system/processes';
import { parseJson } from '../protocol/json';
import { wholeNumber } from './arguments';
import { forwardedVariables } from './bus';
import { type Absence, keeperRuns, lastingCall } from './lasting-call';

/** How long an agent may take to show its dialog, and to record that it does. */
const DIALOG_WITHIN_MS = 1500;

/** The process that ran the hook, above the shells in between. */
async function findAgentProcess(): Promise<ProcessRef | null> {
  const agent = (await ancestorsOf(process.pid)).find(({ argv: [program = ''] }) => !program.endsWith('sh'));
  return agent ? refOf(agent.pid) : null;
}

/**
 * The app ends a hook that is no longer wanted. While the app is away the hook must decide for itself, and waits only
 * if that costs the agent nothing: the agent lives, and shows its own dialog.
 */
function mayWaitForApp(agent: string, hook: Hook): (absence: Absence) => Promise<boolean> {
  let agentProcess: ProcessRef | null | undefined;
  let absentSince: number | null = null;
  return async (absence) => {
    if (KINDS_THAT_HIDE_DIALOG.includes(agent) || (absence !== 'frozen' && !keeperRuns())) return false;
    agentProcess ??= await findAgentProcess();
    if (!agentProcess || !isAlive(agentProcess)) return false;
    const dialog = (await import('../main/features/bus/cli')).dialogDuring(agent, hook, agentProcess.pid);
    absentSince = dialog === 'shown' ? null : (absentSince ?? performance.now());
    return dialog !== 'never' && (absentSince === null || performance.now() - absentSince < DIALOG_WITHIN_MS);
  };
}

/** Prints the decision, or nothing. The hook scripts and plugins that run this treat any failure as no decision. */
async function takeRequest(agent: string, seconds: number): Promise<void> {
  const left = () => Math.max(0, seconds * 1000 - performance.now());
  // Plugins that run this command have no time-out of their own.
  setTimeout(() => process.exit(), left()).unref();
  const hook = { payload: Object(parseJson(await text(process.stdin))), env: forwardedVariables() };
  const terminal_id = (process.env.CODEMUX_HOOK_PORT && process.env.CODEMUX_SESSION_ID) || undefined;
  const mayWait = mayWaitForApp(agent, hook);
  const { decision } = await lastingCall(
    'hook.ask',
    () => ({ agent, terminal_id, ...hook, timeout_ms: left() }),
    async (absence) => {
      if (!(await mayWait(absence))) process.exit();
    },
  );
  if (decision) process.stdout.write(JSON.stringify(decision));
}

export function addTakeRequestCommand(program: Command): void {
  program
    .command('take-request', { hidden: true })
    .argument('<agent>')
    .argument('<seconds>', 'how long the agent waits for its hook', wholeNumber(1))
    .action(takeRequest);
}
