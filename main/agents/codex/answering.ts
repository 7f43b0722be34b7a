import { readFile } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import { ALLOW } from '../../../protocol/choices';
import type { Asking } from '../../../protocol/questions';
import { asFields, denialOf, permission } from '../shared/permission';
import { hookOutput, type RequestReader } from '../shared/request-reader';
import { LEAVES_SANDBOX, workdirOf } from './permission';

const requestSchema = z.object({
  hook_event_name: z.literal('PermissionRequest'),
  tool_name: z.string(),
  tool_input: z.record(z.string(), z.unknown()),
  cwd: z.string().optional(),
  transcript_path: z.string().nullish(),
});

const REVIEWER = '"approvals_reviewer":';
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

/**
 * Whether Codex leaves approvals to the user. With --approve-for-me a model decides instead, but the hook still runs.
 * Only the turn's settings in Codex's log show who decides.
 */
function asksItsUser(log: Buffer): boolean {
  const at = log.lastIndexOf(REVIEWER);
  return at === -1 || /^("user"|null)/.test(log.toString('utf8', at + REVIEWER.length, at + REVIEWER.length + 6));
}

function askingOf({ tool_name: tool, tool_input: input, cwd }: z.infer<typeof requestSchema>, log: Buffer): Asking {
  const { command, description } = input;
  // The description is either the model's reason, or the host that a command wants to reach.
  const reason = typeof description === 'string' ? description : null;
  if (tool === 'Bash' && typeof command === 'string') {
    const workdir = workdirOf(command, log);
    const runsIn = workdir && cwd ? path.resolve(cwd, workdir) : workdir;
    return permission(
      `Run: ${command}`,
      { format: 'command', text: command },
      { grants: LEAVES_SANDBOX, reason, runsIn },
    );
  }
  if (tool === 'apply_patch' && typeof command === 'string') {
    const files = [...command.matchAll(PATCHED_FILE)].map(([, file]) => file);
    // Codex's patches are not unified diffs, so they are shown as plain text.
    return permission(`Edit: ${files.join(', ')}`, { format: 'text', text: command }, { reason });
  }
  return permission(`Use: ${tool}`, asFields(input));
}

export const codexRequestReader: RequestReader = {
  async read(payload) {
    const request = requestSchema.parse(payload);
    const log = request.transcript_path ? await readFile(request.transcript_path) : Buffer.alloc(0);
    if (!asksItsUser(log)) return null;
    return {
      askings: [askingOf(request, log)],
      decide: ([answer]) =>
        hookOutput(
          answer?.choices[0] === ALLOW.id ? { behavior: 'allow' } : { behavior: 'deny', message: denialOf(answer) },
        ),
    };
  },
};
