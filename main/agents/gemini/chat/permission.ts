// Explains Gemini CLI's permission requests. Its options say how long a permission lasts, but not what it covers.
import path from 'node:path';
import type { PermissionOption } from '@agentclientprotocol/sdk';
import * as z from 'zod';
import { type Call, commandOf, textOf } from '../../shared/chat/acp/calls';
import type { PermissionDetails } from '../../shared/chat/acp/dialect';

const FOR_SESSION = 'for this session';
const SAVED = "now and in later sessions, saved in Gemini's policies";
/** The text beside a command: `[in FOLDER] (DESCRIPTION)`. */
const EXPLANATION = /^\[(?:in (.+?)|current working directory .+?)\](?: \((.*)\))?( \[background\])?$/s;
/**
 * One program with plain arguments. Shells are excluded, because Gemini allows the programs inside `sh -c`, not the
 * shell.
 */
const SIMPLE_COMMAND = /^(?!\S*(?:sh|cmd|exe)\b)([\w./-]+)(?: [^;&|`$()<>\n]*)?$/;

const mcpSchema = z.object({
  'gemini-cli': z.object({ mcp: z.object({ server_name: z.string(), tool_name: z.string() }) }),
});

function programsOf(command: string): string {
  const program = SIMPLE_COMMAND.exec(command)?.[1];
  return program
    ? `Every ${program} command, with any arguments,`
    : 'Every use of each program in this command, with any arguments or redirections,';
}

function scopeOf(call: Call, { optionId }: PermissionOption): string | undefined {
  const isSaved = optionId === 'proceed_always_and_save';
  const lasting = isSaved ? SAVED : FOR_SESSION;
  const mcp = mcpSchema.safeParse(call._meta).data?.['gemini-cli'].mcp;
  if (mcp && optionId === 'proceed_always_server') return `Every tool of the server ${mcp.server_name}, ${lasting}`;
  if (mcp) return `Every call of ${mcp.tool_name} on the server ${mcp.server_name}, ${lasting}`;
  if (!isSaved && optionId !== 'proceed_always') return undefined;
  if (call.kind === 'execute') return `${programsOf(commandOf(call))} ${lasting}`;
  if (call.kind !== 'edit') return undefined;
  return isSaved
    ? `Every edit to this file, ${SAVED}`
    : `Switches to Auto Edit: every edit in the workspace and every web fetch, ${FOR_SESSION}`;
}

export function explainPermission(call: Call, cwd: string): PermissionDetails {
  const explanation = call.kind === 'execute' ? EXPLANATION.exec(textOf(call)) : null;
  const [, folder, description, inBackground] = explanation ?? [];
  const reason = [description, inBackground && '(in the background)'].filter(Boolean).join(' ') || undefined;
  return {
    scopeOf: (option) => scopeOf(call, option),
    asking: explanation ? { reason, runs_in: folder && path.resolve(cwd, folder) } : {},
  };
}
