// The replies to `/status` and `/mcp`, in Markdown.
import * as z from 'zod';
import type { Rpc } from '../rpc';
import type { Choices } from './choices';
import type { Conversation } from './conversation';

const accountSchema = z.object({
  account: z.object({ type: z.string(), email: z.string().nullish(), planType: z.string().nullish() }).nullish(),
});
const windowSchema = z
  .object({ usedPercent: z.number(), windowDurationMins: z.number().nullish(), resetsAt: z.number().nullish() })
  .nullish();
const limitsSchema = z.object({ rateLimits: z.object({ primary: windowSchema, secondary: windowSchema }) });
const serversSchema = z.object({
  data: z.array(
    z.object({ name: z.string(), runtimeStatus: z.string().nullish(), tools: z.record(z.string(), z.unknown()) }),
  ),
});

type Row = [name: string, value: string | null | undefined];

const count = (tokens = 0) => tokens.toLocaleString('en');
const plain = (text: string) => text.replace(/[\\`*_[\]<>~]/g, '\\$&');
const listOf = (rows: Row[]) =>
  rows.flatMap(([name, value]) => (value ? `- **${plain(name)}:** ${plain(value)}` : [])).join('\n');

function limitRow({ usedPercent, windowDurationMins, resetsAt }: NonNullable<z.infer<typeof windowSchema>>): Row {
  const hours = Math.round((windowDurationMins ?? 0) / 60);
  const name = hours > 24 ? `${Math.round(hours / 24)}-day limit` : hours > 0 ? `${hours}-hour limit` : 'Limit';
  const reset = resetsAt ? `, resets ${new Date(resetsAt * 1000).toLocaleString()}` : '';
  return [name, `${Math.round(usedPercent)}% used${reset}`];
}

export async function statusReport(rpc: Rpc, cwd: string, { threadId, usage }: Conversation, choices: Choices) {
  const [{ account }, limits] = await Promise.all([
    rpc.call('account/read', {}, accountSchema),
    // Only a ChatGPT plan has limits.
    rpc.call('account/rateLimits/read', {}, limitsSchema).catch(() => null),
  ]);
  const { model, permissions } = choices.summary();
  const { totals, context, window } = usage;
  return listOf([
    ['Model', model],
    ['Folder', cwd],
    ['Permissions', permissions],
    ['Account', account && [account.email ?? account.type, account.planType].filter(Boolean).join(', ')],
    ['Session', threadId],
    ['Tokens', totals && `${count(totals.input)} in, ${count(totals.output)} out`],
    ['Context', context && window ? `${count(context)} of ${count(window)}` : null],
    ...Object.values(limits?.rateLimits ?? {}).flatMap((limit) => (limit ? [limitRow(limit)] : [])),
  ]);
}

export async function mcpReport(rpc: Rpc, threadId: string): Promise<string> {
  const { data } = await rpc.call('mcpServerStatus/list', { threadId }, serversSchema);
  const rows = data.map(
    ({ name, runtimeStatus, tools }): Row => [
      runtimeStatus ? `${name} (${runtimeStatus})` : name,
      Object.keys(tools).join(', ') || 'no tools',
    ],
  );
  return listOf(rows) || 'No MCP servers are configured.';
}
