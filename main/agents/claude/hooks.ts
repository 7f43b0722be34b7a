// Turns the hooks for Claude Code's tool calls and background tasks into signals. The manifest maps the simpler events.
import { asDetail } from '../../../protocol/text';
import { MAIN, type Signal, type Task } from '../../status/signal';
import { ACTIVITY } from '../shared/events';
import { lastWordsOf } from '../shared/last-words';
import { digestOf, type Payload } from './payload';
import { questionOf } from './question';

export const MONITOR_TYPES = ['monitor', 'monitor_mcp', 'local_bash', 'shell'];
const ENDED_STATUSES = ['completed', 'failed', 'killed', 'stopped'];
/** These tools always wait for the user, and the answer changes their input. */
const ASKING_TOOLS = ['AskUserQuestion', 'ExitPlanMode'];

const scopeOf = (payload: Payload) => payload.agent_id ?? MAIN;
const asks = ({ tool_name = '' }: Payload) => ASKING_TOOLS.includes(tool_name);
/** A permission request has no call id, so it is matched to its call by tool and input. */
const keyOf = (payload: Payload) => `${payload.tool_name}:${asks(payload) ? '' : digestOf(payload.tool_input)}`;

const works = (payload: Payload): Signal => ({ type: 'activity', begins: !payload.agent_id });

const opens = (payload: Payload): Signal => ({
  type: 'requestOpened',
  key: keyOf(payload),
  scope: scopeOf(payload),
  question: questionOf(payload),
  certain: asks(payload),
});

const closes = (payload: Payload, key: string | null): Signal => ({
  type: 'requestClosed',
  scope: scopeOf(payload),
  key,
});

function tasksOf({ background_tasks = [] }: Payload): Task[] {
  return background_tasks
    .filter(({ status = '' }) => !ENDED_STATUSES.includes(status))
    .map(({ id, type, description, command }, index) => ({
      id: id ?? `${index}:${command}`,
      role: type ? (MONITOR_TYPES.includes(type) ? 'monitor' : 'work') : null,
      description: asDetail(description || command || 'a background task'),
      command: command ?? null,
      // A teammate's status in this list is `running`, whether it works or not.
      mayBeIdle: type === 'teammate',
    }));
}

/** An interrupted turn sends no list of tasks, so each shell or monitor is recorded as it starts. */
function startedTask({ tool_name, tool_input: input = {}, tool_response: response, agent_id }: Payload): Signal[] {
  const id = response?.backgroundTaskId ?? (tool_name === 'Monitor' ? response?.taskId : undefined);
  if (!id || agent_id) return [];
  const command = typeof input.command === 'string' ? input.command : null;
  const description = asDetail(String(input.description ?? command ?? 'a background task'));
  return [{ type: 'taskStarted', task: { id, role: 'monitor', description, command } }];
}

export function signalsOf(payload: Payload): Signal[] {
  switch (payload.hook_event_name) {
    case 'PreToolUse':
      return asks(payload) ? [works(payload), opens(payload)] : [works(payload)];
    case 'PermissionRequest':
      return [works(payload), opens(payload)];
    case 'PostToolUse':
    case 'PostToolUseFailure':
      return [ACTIVITY, closes(payload, keyOf(payload)), ...startedTask(payload)];
    case 'PostToolBatch':
      return [ACTIVITY, closes(payload, null)];
    case 'Stop': {
      const message = lastWordsOf(payload.last_assistant_message);
      return payload.agent_id ? [] : [{ type: 'turnEnded', message, tasks: tasksOf(payload) }];
    }
    default:
      return [];
  }
}
