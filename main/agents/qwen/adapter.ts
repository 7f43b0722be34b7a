import { MAIN, type Signal } from '../../status/signal';
import { type Adapter, type HookEvent, type Job, LOG_EVENT } from '../shared/adapter';
import { type Payload, textAt } from '../shared/payload';

const BACKGROUND_PID = /^Background shell \w+ started \(pid (\d{1,9})\)/;
/** Qwen does not wait for these hooks, so one may arrive after an event that happened later. */
const NOT_AWAITED = ['Notification', 'StopFailure'];

interface State {
  /** When the main thread's latest awaited hook was fired, as an ISO time. */
  latest: string;
  /** The main thread has ended its turn, although background subagents may still work. */
  hasStopped: boolean;
}

/** No hook reports the end of a background command or of a monitor, so Codemux follows its process. */
function jobsIn(payload: Payload): Job[] {
  const display = textAt(payload, 'tool_response.returnDisplay') ?? '';
  const [id, command] = [textAt(payload, 'tool_use_id'), textAt(payload, 'tool_input.command')];
  const pid = Number(display.match(BACKGROUND_PID)?.[1]) || undefined;
  const isMonitor = payload.tool_name === 'monitor' && display.startsWith('Monitor started');
  if (!id || !command || !(pid || isMonitor)) return [];
  return [{ id, command, pid, description: textAt(payload, 'tool_input.description') }];
}

function signalsOf({ event, payload, signals }: HookEvent, { hasStopped }: State): Signal[] {
  // A refused call has no hook of its own.
  if (event === 'PostToolBatch')
    return [{ type: 'requestClosed', scope: textAt(payload, 'agent_id') ?? MAIN, key: null }];
  // A background subagent's result wakes the main thread.
  if (event === 'SubagentStop' && hasStopped) return [{ type: 'parentMayWake' }, ...signals];
  // With the status in the title turned off, this is the only sign of an interrupt or a refusal.
  if (payload.notification_type === 'idle_prompt' && !hasStopped) return [{ type: 'hinted', hint: 'over' }];
  if (event === 'SessionStart') return [...signals, { type: 'hinted', hint: 'open' }];
  return signals;
}

export const qwenAdapter: Adapter<State> = {
  initialState: { latest: '', hasStopped: true },

  read(hook, before) {
    const { event, payload } = hook;
    const firedAt = textAt(payload, 'timestamp') ?? before.latest;
    const isAwaited = !NOT_AWAITED.includes(event);
    if (!isAwaited && firedAt < before.latest) return { signals: [] };
    const begins = event === 'UserPromptSubmit' || event === `${LOG_EVENT}own_prompt`;
    const state = {
      latest: isAwaited && !payload.agent_id ? firedAt : before.latest,
      hasStopped: !begins && (before.hasStopped || event === 'Stop'),
    };
    return {
      signals: signalsOf(hook, before),
      state: payload.agent_id ? before : state,
      jobs: event === 'PostToolUse' ? jobsIn(payload) : [],
    };
  },

  log: {
    file: ({ transcript }) => transcript,
    entryOf(line) {
      // A turn that a background task or a schedule starts has no hook until it calls a tool.
      if (line.type === 'user' && (line.subtype === 'notification' || line.subtype === 'cron'))
        return { type: 'own_prompt', payload: {} };
      // `StopFailure` runs in a new process, and can come a second after the title has shown the turn's end.
      const message = textAt(line, 'systemPayload.uiEvent.error_message');
      return message && !textAt(line, 'systemPayload.uiEvent.subagent_name')
        ? { type: 'api_error', payload: { message } }
        : null;
    },
  },
};
