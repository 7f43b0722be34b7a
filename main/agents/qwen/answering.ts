import * as z from 'zod';
import { ALLOW } from '../../../protocol/choices';
import type { Asking } from '../../../protocol/questions';
import { diffOf, editOf } from '../shared/chat/edits';
import { asFields, denialOf, permission } from '../shared/permission';
import { hookOutput, type RequestReader } from '../shared/request-reader';

/** Qwen ignores a hook's approval of these tools, and shows its own dialog. */
const NEED_OWN_DIALOG = ['ask_user_question', 'exit_plan_mode'];

const requestSchema = z.object({
  hook_event_name: z.literal('PermissionRequest'),
  tool_name: z.string(),
  tool_input: z.record(z.string(), z.unknown()),
  agent_id: z.string().optional(),
});
// These are strict, so that an input with any other field is shown whole.
const commandSchema = z.strictObject({
  command: z.string(),
  description: z.string().optional(),
  directory: z.string().optional(),
  timeout: z.number().optional(),
  is_background: z.boolean().optional(),
});
const editSchema = z.strictObject({
  file_path: z.string(),
  old_string: z.string(),
  new_string: z.string(),
  replace_all: z.literal(false).optional(),
});

function askingOf({ tool_name: tool, tool_input: input }: z.infer<typeof requestSchema>, summary: string): Asking {
  const run = tool === 'run_shell_command' && commandSchema.safeParse(input).data;
  if (run) {
    const reason = [run.description, run.is_background && '(in the background)'].filter(Boolean).join(' ');
    return permission(summary, { format: 'command', text: run.command }, { reason, runsIn: run.directory });
  }
  const edit = tool === 'edit' && editSchema.safeParse(input).data;
  if (!edit) return permission(summary, asFields(input));
  const text = diffOf([editOf(edit.file_path, `${edit.old_string}\n`, `${edit.new_string}\n`)]);
  return permission(summary, { format: 'diff', text });
}

export const qwenRequestReader: RequestReader = {
  read(payload, summary) {
    const request = requestSchema.parse(payload);
    // A subagent's request is left to Qwen. The subagent may run in the background, and a hook that waits for an answer
    // would hide a dialog that the user does not expect.
    if (NEED_OWN_DIALOG.includes(request.tool_name) || request.agent_id) return null;
    return {
      askings: [askingOf(request, summary)],
      decide: ([answer]) =>
        hookOutput(
          answer?.choices[0] === ALLOW.id ? { behavior: 'allow' } : { behavior: 'deny', message: denialOf(answer) },
        ),
    };
  },
};
