// What each of Claude Code's hook events means.
import { asDetail, asTitle } from '../../../protocol/text';
import { type Happening, MAIN, type Task } from '../../status/signal';
import { digestOf, type Payload, TASK_NOTIFICATION } from './payload';
import { plainQuestion, questionOf } from './question';

const MONITOR_TYPES = ['monitor', 'monitor_mcp', 'local_bash', 'shell'];
const ENDED_STATUSES = ['completed', 'failed', 'killed', 'stopped'];
/** These always wait for the user, and their input changes with the answer. */
const ASKING_TOOLS = ['AskUserQuestion', 'ExitPlanMode'];
const DIALOG_NOTIFICATIONS = ['permission_prompt', 'agent_needs_input', 'elicitation_dialog'];

const scopeOf = (payload: Payload) => payload.agent_id ?? MAIN;
const asks = ({ tool_name = '' }: Payload) => ASKING_TOOLS.includes(tool_name);
/** A permission request has no call id, so it is matched to its call by tool and input. */
const keyOf = (payload: Payload) => `${payload.tool_name}:${asks(payload) ? '' : digestOf(payload.tool_input)}`;

const works = (payload: Payload): Happening => ({ type: 'activity', begins: !payload.agent_id });
const TRAILING: Happening = { type: 'activity', begins: false };

const opens = (payload: Payload): Happening => ({
  type: 'requestOpened',
  key: keyOf(payload),
  scope: scopeOf(payload),
  question: questionOf(payload),
  certain: asks(payload),
});

const closes = (payload: Payload, key: string | null): Happening => ({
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
    }));
}

/** An interrupted turn lists no tasks, so each shell or monitor is noted as it starts. */
function startedTask({ tool_name, tool_input: input = {}, tool_response: response, agent_id }: Payload): Happening[] {
  const id = response?.backgroundTaskId ?? (tool_name === 'Monitor' ? response?.taskId : undefined);
  if (!id || agent_id) return [];
  const command = typeof input.command === 'string' ? input.command : null;
  const description = asDetail(String(input.description ?? command ?? 'a background task'));
  return [{ type: 'taskStarted', task: { id, role: 'monitor', description, command } }];
}

function sessionEnd({ reason }: Payload): Happening {
  if (reason === 'clear' || reason === 'resume') return { type: 'sessionEnded', how: 'continues' };
  // "other" is a signal, such as SIGTERM.
  return { type: 'sessionEnded', how: reason === 'other' ? 'cut' : 'quit' };
}

export function happeningsOf(payload: Payload): Happening[] | null {
  const { prompt = '', last_assistant_message: lastWords } = payload;
  switch (payload.hook_event_name) {
    case 'SessionStart':
      return [
        payload.source === 'compact' ? TRAILING : { type: 'sessionStarted', resumed: payload.source === 'resume' },
      ];
    case 'SessionEnd':
      return [sessionEnd(payload)];
    case 'UserPromptSubmit':
      return [{ type: 'turnStarted', prompt: prompt.startsWith(TASK_NOTIFICATION) ? null : asTitle(prompt) }];
    case 'PreToolUse':
      return asks(payload) ? [works(payload), opens(payload)] : [works(payload)];
    case 'PermissionRequest':
      return [works(payload), opens(payload)];
    case 'PostToolUse':
    case 'PostToolUseFailure':
      return [TRAILING, closes(payload, keyOf(payload)), ...startedTask(payload)];
    case 'PostToolBatch':
      return [TRAILING, closes(payload, null)];
    case 'Notification':
      if (!DIALOG_NOTIFICATIONS.includes(payload.notification_type ?? '')) return null;
      return [{ type: 'requestConfirmed', question: plainQuestion(payload.message ?? 'A dialog is open') }];
    case 'PreCompact':
      return [works(payload)];
    case 'PostCompact':
      // Compacting by hand is a turn without a result, and without a Stop.
      return [payload.trigger === 'manual' ? { type: 'turnAborted' } : TRAILING];
  }
  // A subagent never ends the turn.
  if (payload.agent_id) return null;
  switch (payload.hook_event_name) {
    case 'Stop':
      return [{ type: 'turnEnded', message: asDetail(lastWords ?? '') || null, tasks: tasksOf(payload) }];
    case 'StopFailure':
      return [{ type: 'turnFailed', cause: asDetail(lastWords || payload.error || 'The request to the model failed') }];
    case 'Interrupt':
      return [{ type: 'turnAborted' }];
    default:
      return null;
  }
}
