// Turns an ACP permission request into a question, and the user's answer into one of the agent's options.
import path from 'node:path';
import type { PermissionOption, RequestPermissionRequest, RequestPermissionResponse } from '@agentclientprotocol/sdk';
import * as z from 'zod';
import { ALLOW, DENY } from '../../../../../protocol/choices';
import { type Asking, type Choice, MAX_CHOICE_DETAIL_CHARS } from '../../../../../protocol/questions';
import { asDetail, oneLine } from '../../../../../protocol/text';
import { asFields } from '../../permission';
import { diffOf } from '../edits';
import { type Call, commandOf, editsOf, headingOf, textOf } from './calls';
import type { Dialect, PermissionDetails } from './dialect';
import type { Requests } from './requests';
import type { Tools } from './tools';

interface PermissionContext {
  requests: Requests;
  tools: Tools;
  dialect: Dialect;
  cwd: string;
  signal: AbortSignal;
  interrupt(): Promise<void>;
}

const CHOICE_IDS = { allow_once: ALLOW.id, reject_once: DENY.id, allow_always: 'always', reject_always: 'never' };
const MAX_LABEL_CHARS = 500;
const UNKNOWN_SCOPE =
  'The agent offers no way to allow only this call, and does not say what else this covers. It may then do anything without asking.';
/** ACP has one way to refuse a request that has no option for it: to cancel the turn. */
const DENY_AND_STOP = { ...DENY, label: 'Deny and stop', detail: 'The agent offers no way to refuse only this call.' };
/** Fields of a command's input that are shown elsewhere, or do not change what it does. Any other has to be shown. */
const PLAIN_COMMAND_FIELDS = ['command', 'commands', 'description', 'cwd', 'workdir', 'timeout'];

const optionalText = z.string().optional().catch(undefined);
const inputSchema = z.looseObject({ description: optionalText, cwd: optionalText, workdir: optionalText }).catch({});

export async function askPermission(
  { toolCall, options }: RequestPermissionRequest,
  { requests, tools, dialect, cwd, signal, interrupt }: PermissionContext,
): Promise<RequestPermissionResponse> {
  const announced = tools.find(toolCall.toolCallId);
  const call = tools.asked(toolCall);
  const ownReply = dialect.askInstead?.(call, signal);
  if (ownReply) return ownReply;
  const {
    subagent,
    scopeOf = () => undefined,
    asking,
    denyWith,
  } = (await dialect.explainPermission?.(call, announced)) ?? {};
  const offered = byChoice(options, scopeOf);
  const kind = offered.has(ALLOW.id) ? 'permission' : 'choice';
  const answer = await requests.ask(
    {
      ...askingOf(call, cwd),
      ...asking,
      kind,
      choices: choicesOf(offered, call),
      ...(denyWith && { takes_text: true }),
    },
    { call: { id: toolCall.toolCallId }, signal, subagent },
  );
  const option = offered.get(answer?.choices[0] ?? '');
  if (answer && !option?.kind.startsWith('allow')) tools.refused(toolCall);
  if (answer?.text) await denyWith?.(answer);
  if (answer && !option) await interrupt();
  return { outcome: option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' } };
}

type Offer = PermissionOption & { scope?: string };

/**
 * Maps Codemux's choice ids to the agent's options. Option ids differ between agents, so the option's kind decides. ACP
 * does not say what `allow_always` covers. Such an option is offered only if the dialect knows its scope, or if there
 * is no other way to approve.
 */
function byChoice(options: PermissionOption[], scopeOf: Required<PermissionDetails>['scopeOf']): Map<string, Offer> {
  const offered = new Map<string, Offer>();
  const add = (id: string, offer: Offer) => offered.set(offered.has(id) ? `${id}-${offered.size + 1}` : id, offer);
  const allowsOnce = options.some(({ kind }) => kind === 'allow_once');
  for (const option of options) {
    if (option.kind !== 'allow_always') {
      add(CHOICE_IDS[option.kind], option);
      continue;
    }
    const stated = scopeOf(option);
    const scope = stated && stated.length <= MAX_CHOICE_DETAIL_CHARS ? stated : undefined;
    if (!allowsOnce && !offered.has(ALLOW.id)) add(ALLOW.id, { ...option, scope: scope ?? UNKNOWN_SCOPE });
    else if (scope) add(CHOICE_IDS.allow_always, { ...option, scope });
  }
  return offered;
}

/**
 * The label `Allow` is used only for a single, plain approval. Other options keep the agent's label, which for a plan
 * names the next mode.
 */
function choicesOf(offered: Map<string, Offer>, { kind }: Call): Choice[] {
  const named = [...offered].map(([id, { name, scope }]) => ({
    id,
    label: oneLine(name, MAX_LABEL_CHARS) || id,
    ...(scope && { detail: scope }),
  }));
  const plainOnes = [...offered.values()].filter((option) => option.kind === 'allow_once');
  const isPlain = plainOnes.length === 1 && kind !== 'switch_mode';
  const allow = isPlain ? ALLOW : named.find(({ id }) => id === ALLOW.id);
  const deny = offered.has(DENY.id) ? DENY : DENY_AND_STOP;
  return [...(allow ? [allow] : []), deny, ...named.filter(({ id }) => id !== ALLOW.id && id !== DENY.id)];
}

function askingOf(call: Call, cwd: string): Omit<Asking, 'kind' | 'choices'> {
  const { verb, subject } = headingOf(call, cwd);
  const text = asDetail(subject ? `${verb}: ${subject}` : verb);
  return {
    text,
    ...(call.kind === 'execute' ? aboutCommand(call, cwd) : aboutCall(call, cwd, text)),
  };
}

function aboutCommand(call: Call, cwd: string): Pick<Asking, 'body' | 'reason' | 'runs_in'> {
  const input = inputSchema.parse(call.rawInput);
  const command = commandOf(call);
  const isPlain = Object.keys(input).every((field) => PLAIN_COMMAND_FIELDS.includes(field));
  const folder = input.cwd ?? input.workdir;
  return {
    body: isPlain ? { format: 'command', text: command } : asFields({ command, ...input }),
    reason: [input.description, textOf(call), call.title].find((words) => words && words !== command) ?? undefined,
    runs_in: folder && path.resolve(cwd, folder),
  };
}

function aboutCall(call: Call, cwd: string, summary: string): Pick<Asking, 'body' | 'reason'> {
  const edits = editsOf(call, cwd);
  if (edits.length > 0) return { body: { format: 'diff', text: diffOf(edits) }, reason: textOf(call) || undefined };
  if (call.kind === 'switch_mode' && textOf(call)) return { body: { format: 'markdown', text: textOf(call) } };
  const input = JSON.stringify(call.rawInput ?? {}, null, 2);
  // The summary may have cut the title, or named the call's files in its place.
  const title = call.title && !summary.includes(call.title) ? call.title : '';
  const text = [title, textOf(call), input === '{}' ? '' : input].filter(Boolean).join('\n\n');
  return text ? { body: { format: 'text', text } } : {};
}
