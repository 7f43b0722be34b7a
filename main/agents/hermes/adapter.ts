// Hermes's subagents have sessions of their own, whose turns are not the pane's.
import { ADAPTER_IDS_KEPT, type Adapter } from '../shared/adapter';
import { ACTIVITY } from '../shared/events';
import { textAt } from '../shared/payload';

export const hermesAdapter: Adapter<{ childSessions: string[] }> = {
  initialState: { childSessions: [] },

  read({ event, payload, session, signals }, before) {
    const child =
      event === 'subagent_start' ? textAt(payload, 'child_session_id') : payload.parent_session_id ? session : null;
    const isNew = child && !before.childSessions.includes(child);
    const state = isNew ? { childSessions: [...before.childSessions, child].slice(-ADAPTER_IDS_KEPT) } : before;
    if (!session || !state.childSessions.includes(session)) return { signals, state };
    const requests = signals.filter(({ type }) => type.startsWith('request'));
    return { session: null, signals: [ACTIVITY, ...requests], state };
  },
};
