// Muse's subagents have sessions of their own. Some ("workers") do the user's work, and others ("reminders") only
// remind the model of things.
import * as z from 'zod';
import { ADAPTER_IDS_KEPT, type Adapter } from '../shared/adapter';
import { ACTIVITY, workStarted } from '../shared/events';
import { textAt } from '../shared/payload';

/** A worker's id is a GUID. A reminder has a name instead. */
const isWorker = (subagent: string | null): subagent is string => z.guid().safeParse(subagent).success;

const logLineSchema = z.object({ payload: z.object({ event: z.looseObject({ kind: z.string() }) }) });

export const museAdapter: Adapter<{ children: { session: string; isWorker: boolean }[] }> = {
  initialState: { children: [] },

  read({ event, payload, env, session, signals }, { children }) {
    const subagent = textAt(payload, 'subagent_id');
    if (event === 'SubagentStart') {
      const started = { session: textAt(payload, 'child_session_id') ?? '', isWorker: isWorker(subagent) };
      const state = { children: [...children, started].slice(-ADAPTER_IDS_KEPT) };
      return { session: null, signals: isWorker(subagent) ? [workStarted(subagent, null)] : [], state };
    }
    if (event === 'SubagentStop') {
      return { session: null, signals: isWorker(subagent) ? [{ type: 'taskEnded', id: subagent }] : [] };
    }
    const child = children.findLast((known) => known.session === session);
    if (child?.isWorker) {
      const requests = signals.filter(({ type }) => type === 'described' || type.startsWith('request'));
      return { session: null, signals: [ACTIVITY, ...requests] };
    }
    const isOtherThread = !!env.MUSE_THREAD_ID && !!env.MUSE_SESSION_ID && env.MUSE_THREAD_ID !== env.MUSE_SESSION_ID;
    const isChild = !!child || payload.turn_id === session || isOtherThread;
    const isUsersCommand = textAt(payload, 'tool_use_id')?.startsWith('user_shell_');
    return { signals: isChild || isUsersCommand ? [] : signals };
  },

  log: {
    file: ({ transcript }) => transcript,
    entryOf(line) {
      const entry = logLineSchema.safeParse(line).data?.payload.event;
      return entry ? { type: entry.kind, payload: entry } : null;
    },
  },
};
