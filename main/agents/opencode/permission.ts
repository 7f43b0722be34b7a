// Turns a permission request of OpenCode or Kilo into a question. Terminal panes and chats share this.
import path from 'node:path';
import * as z from 'zod';
import { ALLOW } from '../../../protocol/choices';
import type { Answer, Asking } from '../../../protocol/questions';
import { shortPath } from '../../system/short-path';
import { ALWAYS, asFields, type Body, permission, type WiderChoice } from '../shared/permission';
import type { Variant } from './variant';

export const permissionSchema = z.object({
  permission: z.string(),
  patterns: z.array(z.string()).default([]),
  metadata: z.record(z.string(), z.unknown()).default({}),
  /** The patterns that "always" would allow. */
  always: z.array(z.string()).default([]),
});
export type Permission = z.infer<typeof permissionSchema>;

/** The fields of a tool call's input that the permission request leaves out. */
export const callInputSchema = z
  .object({ workdir: z.string().optional(), description: z.string().optional() })
  .catch({});
export type CallInput = z.infer<typeof callInputSchema>;

type Wording = Pick<Variant, 'alwaysLasts'>;

const VERBS: Record<string, string> = { read: 'Read', edit: 'Edit', webfetch: 'Fetch' };
const REPLIES = new Map([
  [ALLOW.id, 'once'],
  [ALWAYS.id, 'always'],
]);

export const replyTo = (answer: Answer | undefined): string => REPLIES.get(answer?.choices[0] ?? '') ?? 'reject';

/** The body of a reply to OpenCode 1. With a reason, a denial does not end the turn. */
export const replyBodyOf = (answer: Answer | undefined) => ({
  reply: replyTo(answer),
  message: answer?.text ?? undefined,
});

function describe({ permission: kind, patterns, metadata }: Permission, cwd?: string): [string, Body | undefined] {
  const { command, diff, filepath } = metadata;
  if (kind === 'bash' || kind === 'shell') {
    const text = typeof command === 'string' ? command : patterns.join('\n');
    return [`Run: ${text}`, { format: 'command', text }];
  }
  if (kind === 'edit' && typeof diff === 'string') {
    const files = typeof filepath === 'string' ? shortPath(filepath, cwd) : patterns.join(', ');
    return [`Edit: ${files}`, { format: 'diff', text: diff.replace(/^Index: .*\n=+\n/gm, '') }];
  }
  const verb = kind === 'external_directory' ? 'Reach outside the project' : (VERBS[kind] ?? `Use ${kind}`);
  return [`${verb}: ${patterns.join(', ')}`, asFields({ ...metadata, patterns })];
}

/** OpenCode's patterns are wider than they look: for `rm a.txt` it proposes `rm *`, and for one edit `*`. */
function alwaysOf({ permission: kind, always, metadata }: Permission, variant: Wording): WiderChoice[] {
  if (always.length === 0 || metadata.disableAlways) return [];
  const rules = always.map((pattern) => `${kind}(${pattern})`).join(', ');
  const wildcard = rules.includes('*') ? ', where * stands for anything,' : '';
  return [{ ...ALWAYS, detail: `${rules}${wildcard} ${variant.alwaysLasts}` }];
}

export function askingOf(request: Permission, variant: Wording, cwd: string | undefined, input: CallInput): Asking {
  const isCommand = typeof request.metadata.command === 'string';
  const { workdir, description } = isCommand ? input : {};
  return permission(...describe(request, cwd), {
    wider: alwaysOf(request, variant),
    reason: description,
    runsIn: workdir && cwd ? path.resolve(cwd, workdir) : workdir,
  });
}
