// The events of OpenCode 2, as hooks/plugins/opencode-tui.js sends them. A session's busy period is an "execution".
import type { Job } from '../../shared/adapter';
import { causeOf } from '../../shared/cause';
import { ACTIVITY, workStarted } from '../../shared/events';
import { lastWordsOf } from '../../shared/last-words';
import { type Payload, textAt, valuesAt } from '../../shared/payload';
import { ABORTED, NOTHING, type OpenCodeState, promptOf, rootWorks, type Step, statusChanged } from '../sessions';
import { limitIn } from './limits';

/** OpenCode 1 keeps an event's fields in `properties`. */
export const isV2Event = (payload: Payload): boolean => 'data' in payload;

/** A command that went on in the background. It runs under OpenCode's service, and not under the pane's process. */
export function v2JobsOf(payload: Payload): Job[] {
  const [id, command] = ['job.id', 'job.command'].map((path) => textAt(payload, path));
  const [pid, host] = ['job.pid', 'job.host'].map((path) => Number(valuesAt(payload, path)[0]));
  return id && command && pid && host ? [{ id, command, pid, host }] : [];
}

const isRunning = ({ statuses }: OpenCodeState, session: string) =>
  statuses.some((known) => known.session === session && known.status !== 'idle');

function prompted(state: OpenCodeState, session: string, payload: Payload): Step {
  const typed = textAt(payload, 'data.item.type') === 'user' ? (textAt(payload, 'data.item.payload.text') ?? '') : null;
  const prompt = promptOf(typed);
  // A prompt for a busy session joins the running execution, so no start event will follow.
  return isRunning(state, session) ? rootWorks({ ...state, prompt }, session) : { signals: [], prompt };
}

/** Also records a subagent as a task of the pane, because only its session id links its commands to that pane. */
function started(state: OpenCodeState, session: string, subagent: string | null): Step {
  const step = statusChanged(state, session, 'busy');
  if (!state.childSessions.includes(session)) return step;
  return { ...step, signals: [...step.signals, workStarted(session, subagent)] };
}

/** Only a top-level session decides how the turn ends. */
function ended(state: OpenCodeState, session: string, ending = state.ending): Step {
  if (!state.childSessions.includes(session)) return statusChanged({ ...state, ending }, session, 'idle');
  const step = statusChanged(state, session, 'idle');
  return { ...step, signals: [{ type: 'taskEnded', id: session }, ...step.signals] };
}

/** A command that the user typed after `!` has no execution, so it counts as a busy session of its own. */
function commandStarted(state: OpenCodeState, session: string, id: string, command: string): Step {
  const { statuses } = statusChanged(state, id, 'busy');
  return { ...rootWorks({ ...state, prompt: promptOf(`!${command}`) }, session), statuses };
}

export function v2StepFor(state: OpenCodeState, event: string, payload: Payload, session: string): Step {
  const isChild = state.childSessions.includes(session);
  const text = (path: string) => textAt(payload, `data.${path}`);
  switch (event) {
    case 'session.inbox.enqueued':
      return isChild ? NOTHING : prompted(state, session, payload);
    case 'session.execution.started':
      return started(state, session, textAt(payload, 'subagent'));
    case 'session.execution.succeeded':
      return ended(state, session);
    case 'session.execution.interrupted':
      return ended(state, session, ABORTED);
    case 'session.execution.failed':
      return ended(state, session, {
        type: 'turnFailed',
        cause: causeOf(text('error.message')),
        limit: limitIn(payload),
      });
    case 'session.retry.scheduled':
      return { signals: [{ type: 'attemptFailed', cause: causeOf(text('error.message')) }] };
    case 'session.shell.started':
      return commandStarted(state, session, text('shell.id') ?? '', text('shell.command') ?? '');
    case 'session.shell.ended':
      return statusChanged(state, text('shell.id') ?? '', 'idle');
    case 'session.text.ended': {
      const words = lastWordsOf(text('text'));
      return { signals: [words && !isChild ? { type: 'said', text: words } : ACTIVITY] };
    }
    case 'session.step.ended':
    case 'session.tool.success':
      return { signals: [ACTIVITY] };
    default:
      return NOTHING;
  }
}
