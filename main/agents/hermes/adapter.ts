// Hermes's subagents have sessions of their own, whose turns are not the pane's.
import type { Adapter } from '../shared/adapter';
import { TRAILING } from '../shared/events';
import { textAt } from '../shared/payload';

export const hermesAdapter: Adapter = {
  listen() {
    const children = new Set<string | null>();

    return ({ event, payload, session, signals }) => {
      const child =
        event === 'subagent_start' ? textAt(payload, 'child_session_id') : payload.parent_session_id && session;
      if (typeof child === 'string' && child) children.add(child);
      if (!children.has(session)) return { signals };
      const requests = signals.filter(({ type }) => type.startsWith('request'));
      return { session: null, signals: [TRAILING, ...requests] };
    };
  },
};
