import type { Signal } from '../../status/signal';
import { argvOf } from '../../system/processes';
import type { Adapter, FileState } from '../shared/adapter';
import { ACTIVITY } from '../shared/events';
import { textAt } from '../shared/payload';
import { optionIn, readSession } from './session-file';

const STARTS = ['agent_start', 'agent_resume'];
const ENDS = ['agent_end', 'agent_error', 'agent_abort', 'session_shutdown'];
/** `pending` lasts for as long as a tool waits for approval, which no hook reports. */
const FILE_STATES = new Map<string, FileState>([
  ['running', 'busy'],
  ['pending', 'asking'],
  ['idle', 'idle'],
]);
/** The terminal title is `> ` and the first line of the latest prompt, with `...` if that was cut. */
const TITLE = /^> (.+?)(?:\.\.\.)?$/;
const PROMPT_TAG = /^<user_input[^>]*>/;

interface State {
  /** The id of the Cline agent that started the current turn. Null between turns. */
  lead: string | null;
  /** When the latest start or end of a turn was fired, as an ISO time. */
  latest: string;
}

/** The signals of a teammate's hook that apply to the pane. */
const isAboutRequest = ({ type }: Signal) => /^(described|request)/.test(type);

export const clineAdapter: Adapter<State> = {
  initialState: { lead: null, latest: '' },

  read({ event, payload, signals }, { lead, latest }) {
    if (payload.parent_agent_id || signals.length === 0) return { signals };
    const agent = textAt(payload, 'agent_id');
    // A teammate (another agent in Cline's team) has no `parent_agent_id`, so only its id tells it from the lead agent.
    if (lead && agent !== lead) return { signals: [ACTIVITY, ...signals.filter(isAboutRequest)] };
    if (!STARTS.includes(event) && !ENDS.includes(event)) return { signals };
    // Cline does not wait for these hooks, so one may arrive after an event that happened later.
    const firedAt = textAt(payload, 'timestamp') ?? latest;
    if (firedAt < latest) return { signals: [] };
    return { signals, state: { lead: STARTS.includes(event) ? agent : null, latest: firedAt } };
  },

  stateFile: (pid, { id }, environment) =>
    FILE_STATES.get(readSession(id, environment(), argvOf(pid))?.status ?? '') ?? null,

  showsSession({ argv, env, title }, session) {
    if (optionIn(argv, '--id') === session) return true;
    const shown = TITLE.exec(title)?.[1];
    const prompt = shown && readSession(session, env, argv)?.prompt;
    return !!prompt && prompt.replace(PROMPT_TAG, '').replace(/\s+/g, ' ').trim().startsWith(shown);
  },
};
