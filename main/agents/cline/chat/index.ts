// Cline's ACP dialect. Its tool calls have only a shortened title, and their raw input and output.
import * as z from 'zod';
import type { FileEdit } from '../../../../protocol/chat';
import { asDetail } from '../../../../protocol/text';
import { shortPath } from '../../../system/short-path';
import { acpDriver } from '../../shared/chat/acp';
import type { Call } from '../../shared/chat/acp/calls';
import type { CallDisplay, MakeDialect, PermissionDetails } from '../../shared/chat/acp/dialect';
import { diffOf, editOf } from '../../shared/chat/edits';
import { textAt, valuesAt } from '../../shared/payload';
import { asFields } from '../../shared/permission';

// These are strict, so that an input of any other shape is shown whole.
const commandsSchema = z.strictObject({ commands: z.array(z.string()) });
const editSchema = z.strictObject({ path: z.string(), old_text: z.string().nullish(), new_text: z.string() });

const commandsOf = ({ kind, rawInput }: Call) =>
  kind === 'execute' ? commandsSchema.safeParse(rawInput).data?.commands.join('\n') : undefined;

function fileEditOf({ kind, rawInput }: Call, cwd: string): FileEdit | undefined {
  const edit = kind === 'edit' ? editSchema.safeParse(rawInput).data : undefined;
  return edit && editOf(shortPath(edit.path, cwd), edit.old_text ?? '', edit.new_text);
}

function outputOf(call: Call): string {
  const paths = ['rawOutput', 'rawOutput.result', 'rawOutput.error', 'rawOutput.*.result', 'rawOutput.*.error'];
  const texts = paths.flatMap((path) => valuesAt(call, path)).filter((value) => typeof value === 'string' && value);
  return [...new Set(texts)].join('\n');
}

function displayOf(call: Call, cwd: string): CallDisplay {
  if (call.title?.startsWith('spawn_agent')) return { subagent: asDetail(textAt(call, 'rawInput.task') ?? 'Subagent') };
  const [commands, edit] = [commandsOf(call), fileEditOf(call, cwd)];
  return {
    card: {
      output: outputOf(call),
      ...(commands && { subject: commands }),
      ...(edit && { subject: edit.path, edits: [edit] }),
    },
  };
}

function askingOf(call: Call, cwd: string): PermissionDetails['asking'] {
  const [commands, edit] = [commandsOf(call), fileEditOf(call, cwd)];
  if (commands)
    return { text: asDetail(`Run: ${commands}`), body: { format: 'command', text: commands }, reason: undefined };
  if (edit) return { text: asDetail(`Edit: ${edit.path}`), body: { format: 'diff', text: diffOf([edit]) } };
  return { body: asFields(Object(call.rawInput)) };
}

const dialect: MakeDialect = ({ cwd }) => ({
  // Otherwise the work would run in Cline's shared daemon, and go on after the chat has ended its process.
  env: { CLINE_SESSION_BACKEND_MODE: 'local' },
  signIn: 'cline auth',
  read: (call) => displayOf(call, cwd),
  explainPermission: (call) => ({ asking: askingOf(call, cwd) }),
});

export const startChat = acpDriver(dialect);
