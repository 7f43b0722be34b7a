// Facts that Codex leaves out of its requests to run a command.
import * as z from 'zod';

/**
 * A permission request does not show whether its command will leave the sandbox. Even when a rule caused the request,
 * Codex may retry the command without the sandbox.
 */
export const LEAVES_SANDBOX = 'It may run outside Codex’s sandbox';

/** A call that waits for approval is among the last lines of the session's log. */
const LOG_TAIL_BYTES = 1024 * 1024;

const callSchema = z.object({ payload: z.object({ type: z.literal('function_call'), arguments: z.string() }) });
const argumentsSchema = z.object({
  cmd: z.string().optional(),
  command: z.string().optional(),
  workdir: z.string().nullish(),
});

function argumentsIn(line: string): z.infer<typeof argumentsSchema> | undefined {
  try {
    return argumentsSchema.parse(JSON.parse(callSchema.parse(JSON.parse(line)).payload.arguments));
  } catch {
    return undefined;
  }
}

/** The working folder of the latest call of this command in Codex's log. The hook gives only the session's folder. */
export function workdirOf(command: string, log: Buffer): string | undefined {
  const lines = log.subarray(-LOG_TAIL_BYTES).toString().split('\n');
  const calls = lines.filter((line) => line.includes('"function_call"')).map(argumentsIn);
  return calls.findLast((call) => (call?.cmd ?? call?.command) === command)?.workdir ?? undefined;
}
