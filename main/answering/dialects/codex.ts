import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import { ALLOW } from '../../../protocol/choices';
import type { Asking } from '../../../protocol/questions';
import { asFields, denialOf, permission, withReason } from '../../agents/permission';
import { type Dialect, hookOutput } from '../exchange';

const requestSchema = z.object({
  hook_event_name: z.literal('PermissionRequest'),
  tool_name: z.string(),
  tool_input: z.record(z.string(), z.unknown()),
  transcript_path: z.string().nullish(),
});

const REVIEWER = '"approvals_reviewer":';
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

/** With --approve-for-me the hook runs although a model decides. Only the turn's settings in the log tell. */
async function asksItsUser(transcript: string | null | undefined): Promise<boolean> {
  if (!transcript) return true;
  const log = await readFile(transcript);
  const at = log.lastIndexOf(REVIEWER);
  return at === -1 || /^("user"|null)/.test(log.toString('utf8', at + REVIEWER.length, at + REVIEWER.length + 6));
}

function askingOf({ tool_name: tool, tool_input: input }: z.infer<typeof requestSchema>): Asking {
  const { command, description } = input;
  // It may be the model's reason, or the host that a command wants to reach.
  const why = typeof description === 'string' ? description : null;
  if (tool === 'Bash' && typeof command === 'string') {
    return permission(withReason(`Run: ${command}`, why), { format: 'command', text: command });
  }
  if (tool === 'apply_patch' && typeof command === 'string') {
    const files = [...command.matchAll(PATCHED_FILE)].map(([, file]) => file);
    // Its patches are not in the unified format.
    return permission(withReason(`Edit: ${files.join(', ')}`, why), { format: 'text', text: command });
  }
  return permission(`Use: ${tool}`, asFields(input));
}

export const codexDialect: Dialect = {
  async read(payload) {
    const request = requestSchema.parse(payload);
    if (!(await asksItsUser(request.transcript_path))) return null;
    return {
      askings: [askingOf(request)],
      decide: ([answer]) =>
        hookOutput(
          answer?.choices[0] === ALLOW.id ? { behavior: 'allow' } : { behavior: 'deny', message: denialOf(answer) },
        ),
    };
  },
};
