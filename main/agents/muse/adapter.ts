// Muse's children have sessions of their own. Some do the user's work, and others only remind the model of things.
import * as z from 'zod';
import type { Adapter } from '../shared/adapter';
import { TRAILING, workStarted } from '../shared/events';
import { textAt } from '../shared/payload';

/** A reminder has a name in its place. */
const isWorker = (subagent: string | null): subagent is string => z.guid().safeParse(subagent).success;

const logLineSchema = z.object({ payload: z.object({ event: z.looseObject({ kind: z.string() }) }) });

export const museAdapter: Adapter = {
  listen() {
    const children = new Map<string | null, 'worker' | 'reminder'>();

    return ({ event, payload, env, session, signals }) => {
      const subagent = textAt(payload, 'subagent_id');
      if (event === 'SubagentStart') {
        children.set(textAt(payload, 'child_session_id') ?? '', isWorker(subagent) ? 'worker' : 'reminder');
        return { session: null, signals: isWorker(subagent) ? [workStarted(subagent, null)] : [] };
      }
      if (event === 'SubagentStop') {
        return { session: null, signals: isWorker(subagent) ? [{ type: 'taskEnded', id: subagent }] : [] };
      }
      if (children.get(session) === 'worker') {
        const requests = signals.filter(({ type }) => type === 'described' || type.startsWith('request'));
        return { session: null, signals: [TRAILING, ...requests] };
      }
      const isOtherThread = !!env.MUSE_THREAD_ID && !!env.MUSE_SESSION_ID && env.MUSE_THREAD_ID !== env.MUSE_SESSION_ID;
      const isChild = children.has(session) || payload.turn_id === session || isOtherThread;
      const isUsersCommand = textAt(payload, 'tool_use_id')?.startsWith('user_shell_');
      return { signals: isChild || isUsersCommand ? [] : signals };
    };
  },

  log: {
    file: ({ transcript }) => transcript,
    entryOf(line) {
      const entry = logLineSchema.safeParse(line).data?.payload.event;
      return entry ? { type: entry.kind, payload: entry } : null;
    },
  },
};
