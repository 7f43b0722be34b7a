// A permission request as a question, and its answer as one of the agent's own options.
import type { PermissionOption, RequestPermissionRequest, RequestPermissionResponse } from '@agentclientprotocol/sdk';
import { ALLOW, DENY } from '../../../../protocol/choices';
import type { Asking, Choice } from '../../../../protocol/questions';
import { asDetail } from '../../../../protocol/text';
import { diffOf } from '../edits';
import { type Call, commandOf, editsOf, headingOf, textOf } from './calls';
import type { Requests } from './requests';
import type { Tools } from './tools';

interface Surroundings {
  requests: Requests;
  tools: Tools;
  cwd: string;
  signal: AbortSignal;
}

const CHOICE_IDS = { allow_once: ALLOW.id, reject_once: DENY.id, allow_always: 'always', reject_always: 'never' };

export async function askPermission(
  { toolCall, options }: RequestPermissionRequest,
  { requests, tools, cwd, signal }: Surroundings,
): Promise<RequestPermissionResponse> {
  const offered = byChoice(options);
  const answer = await requests.ask(
    { ...askingOf(tools.asked(toolCall), cwd), choices: choicesOf(offered) },
    { signal },
  );
  const option = offered.get(answer?.choices[0] ?? '');
  if (answer && !option?.kind.startsWith('allow')) tools.refused(toolCall);
  return { outcome: option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' } };
}

/** Agents' ids differ, so an option goes by its kind. */
function byChoice(options: PermissionOption[]): Map<string, PermissionOption> {
  const offered = new Map<string, PermissionOption>();
  const allowsOnce = options.some(({ kind }) => kind === 'allow_once');
  for (const [index, option] of options.entries()) {
    const isOnlyWay = !allowsOnce && option.kind === 'allow_always' && !offered.has(ALLOW.id);
    const id = isOnlyWay ? ALLOW.id : CHOICE_IDS[option.kind];
    offered.set(offered.has(id) ? `${id}-${index + 1}` : id, option);
  }
  return offered;
}

/** `Allow` stands only for the one plain yes. Any other keeps the agent's words, which say what it grants. */
function choicesOf(offered: Map<string, PermissionOption>): Choice[] {
  const named = [...offered].map(([id, { name }]) => ({ id, label: asDetail(name) || id }));
  const isPlain = [...offered.values()].filter(({ kind }) => kind === 'allow_once').length === 1;
  const allow = isPlain ? ALLOW : (named.find(({ id }) => id === ALLOW.id) ?? ALLOW);
  return [allow, DENY, ...named.filter(({ id }) => id !== ALLOW.id && id !== DENY.id)];
}

function askingOf(call: Call, cwd: string): Omit<Asking, 'choices'> {
  const { verb, subject } = headingOf(call, cwd);
  return { kind: 'permission', text: asDetail(subject ? `${verb}: ${subject}` : verb), body: bodyOf(call, cwd) };
}

function bodyOf(call: Call, cwd: string): Asking['body'] {
  if (call.kind === 'execute') return { format: 'command', text: commandOf(call) };
  const edits = editsOf(call, cwd);
  if (edits.length > 0) return { format: 'diff', text: diffOf(edits) };
  if (call.kind === 'switch_mode' && textOf(call)) return { format: 'markdown', text: textOf(call) };
  const input = JSON.stringify(call.rawInput ?? {}, null, 2);
  // The summary is cut to a line, so a long title is repeated whole.
  const title = call.title && asDetail(call.title) !== call.title ? call.title : '';
  const text = [title, textOf(call), input === '{}' ? '' : input].filter(Boolean).join('\n\n');
  return text ? { format: 'text', text } : undefined;
}
