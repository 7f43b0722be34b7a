// Runs `openclaw approvals`. Each run loads a large program, so only one runs at a time.
import { execFile } from 'node:child_process';
import * as z from 'zod';
import { CodemuxError } from '../../../protocol/errors';
import { parseJson } from '../../../protocol/json';
import { oneLine } from '../../../protocol/text';
import { homeIn } from '../../system/home';
import { Queue } from '../../system/queue';
import { findExecutable } from '../../terminals/executables';

const TIMEOUT_MS = 120_000;
const MAX_OUTPUT_BYTES = 16 * 1024 * 1024;
const MAX_CAUSE_CHARS = 300;

const approvalSchema = z.object({
  id: z.string().min(1),
  kind: z.string(),
  summary: z.string(),
  agentId: z.string().nullish(),
  createdAtMs: z.number(),
  expiresAtMs: z.number(),
});
export type Approval = z.infer<typeof approvalSchema>;
const pendingSchema = z.object({ approvals: z.array(approvalSchema) });
const failureSchema = z.object({ error: z.object({ message: z.string() }) });

function read<Shape>(schema: z.ZodType<Shape>, output: string): Shape | undefined {
  try {
    // OpenClaw may print a warning before the JSON.
    return schema.parse(parseJson(output.slice(output.search(/^\{/m))));
  } catch {
    return undefined;
  }
}

export class OpenclawCommand {
  private readonly queue = new Queue();

  constructor(
    private readonly environment: Promise<Record<string, string>>,
    private readonly signal: AbortSignal,
  ) {}

  /** The pending approvals, oldest first. */
  async pending(): Promise<Approval[]> {
    const listed = read(pendingSchema, await this.run('pending', '--json'));
    if (!listed) throw new CodemuxError('unavailable', 'openclaw printed something other than a list of approvals');
    return listed.approvals.sort((a, b) => a.createdAtMs - b.createdAtMs);
  }

  async resolve(id: string, decision: 'allow-once' | 'deny'): Promise<void> {
    await this.run('resolve', ...(id.startsWith('-') ? ['--json', '--', id, decision] : [id, decision, '--json']));
  }

  private run(...args: string[]): Promise<string> {
    return this.queue.run(async () => {
      const env = await this.environment;
      const program = findExecutable('openclaw', env);
      if (!program) throw new CodemuxError('not_found', "openclaw is not on your login shell's PATH");
      const options = {
        env,
        cwd: homeIn(env),
        signal: this.signal,
        timeout: TIMEOUT_MS,
        maxBuffer: MAX_OUTPUT_BYTES,
      };
      return new Promise((resolve, reject) => {
        execFile(program, ['approvals', ...args], options, (error, stdout, stderr) => {
          if (!error) return resolve(stdout);
          const cause = read(failureSchema, stdout)?.error.message ?? (stderr.trim() || error.message);
          reject(new CodemuxError('unavailable', oneLine(cause, MAX_CAUSE_CHARS)));
        }).stdin?.end();
      });
    });
  }
}
