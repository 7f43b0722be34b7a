// Reads the events of Codex's rollout. Its `response_item` lines mix the user's prompts with Codex's own instructions.
import path from 'node:path';
import { homeIn } from '../../system/home';
import { contentAt, type HistorySource, type Message, objectsAt, timeOf, toolCall } from '../shared/history';
import { type Payload, textAt, valuesAt } from '../shared/payload';

/** The second spelling of each is that of a rollout whose `history_mode` is not `paginated`. */
const ROLES = new Map<string | null, Message['role']>([
  ['UserMessage', 'user'],
  ['user_message', 'user'],
  ['AgentMessage', 'assistant'],
  ['agent_message', 'assistant'],
]);

/** A chat's modes, by their sandbox and approval policy. */
const MODES = new Map([
  ['read-only on-request', 'read-only'],
  ['workspace-write on-request', 'workspace'],
  ['danger-full-access never', 'full-access'],
]);

/** The name of the sandbox that a turn's permission profile amounts to. */
function sandboxOf(turn: Payload): string | null {
  const type = textAt(turn, 'payload.permission_profile.type');
  if (type !== 'managed') return type === 'disabled' ? 'danger-full-access' : null;
  const entries = objectsAt(turn, 'payload.permission_profile.file_system.entries');
  if (entries.length === 0) return null;
  const writable = entries.filter(({ access }) => access === 'write').map((entry) => textAt(entry, 'path.path'));
  if (writable.includes(textAt(turn, 'payload.cwd'))) return 'workspace-write';
  return writable.length === 0 ? 'read-only' : null;
}

function modeOf(turn: Payload): string | null {
  if (textAt(turn, 'payload.collaboration_mode.mode') === 'plan') return 'plan';
  return MODES.get(`${sandboxOf(turn)} ${textAt(turn, 'payload.approval_policy')}`) ?? null;
}

export const history: HistorySource = {
  locate: (session, { env }) => ({
    below: path.join(env.CODEX_HOME || path.join(homeIn(env), '.codex'), 'sessions'),
    endsWith: `-${session}.jsonl`,
  }),
  marker: /"(UserMessage|AgentMessage|CommandExecution|user_message|agent_message|turn_context)"/,
  modeIn: (line) => (line.type === 'turn_context' ? modeOf(line) : undefined),
  messagesIn(line) {
    if (line.type !== 'event_msg') return [];
    const [id, at] = [textAt(line, 'payload.item.id') ?? '', timeOf(line)];
    const type = textAt(line, 'payload.item.type', 'payload.type');
    if (type === 'CommandExecution')
      return [toolCall(id, 'Run', { command: valuesAt(line, 'payload.item.command.*').at(-1) }, at)];
    const role = ROLES.get(type);
    const text = textAt(line, 'payload.message') ?? contentAt(line, 'payload.item.content');
    return role ? [{ id, role, text, at }] : [];
  },
};
