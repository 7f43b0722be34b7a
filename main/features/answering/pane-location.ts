import { randomUUID } from 'node:crypto';
import type { Hook } from '../../agents/shared/adapter';
import { askerIn } from '../../agents/shared/asker';
import type { Manifest } from '../../agents/shared/manifest';
import type { Pane } from '../../panes/pane';
import { HELD } from '../../status/signal';
import { type AgentLocation, type HookRequest, requestIn } from './location';

/** The location of an agent in a pane. Null unless the hook comes from the pane's own agent. */
export function paneLocation(pane: Pane, manifest: Manifest, hook: Hook, known?: HookRequest): AgentLocation | null {
  const request = known ?? requestIn(manifest, hook);
  const { agent, session } = pane.state;
  const isNested = !!session?.instance && !!request?.pid && session.instance !== String(request.pid);
  if (!request || agent !== manifest.agent || isNested) return null;
  const { key, scope, question } = request;

  return {
    asker: { pane_id: pane.id, key: null, agent, cwd: pane.cwd, ...askerIn(manifest, hook.payload) },
    request: { ...request, pid: request.pid ?? pane.agentProcess?.pid ?? null },
    state: () => (pane.closed ? null : pane.state),
    watch: (onChange) => pane.updated.on(onChange),

    hold() {
      const held = { key: HELD, scope: randomUUID() };
      pane.tell('its hook waits for you', { type: 'requestOpened', ...held, question, certain: true });
      return () => pane.tell('its hook no longer waits', { type: 'requestClosed', ...held });
    },

    answered() {
      // An agent that announces its dialogs in terminal status reports also reports when each one ends. If the request
      // were closed here too, that report would close the next request.
      if (pane.state.report?.state !== 'blocked')
        pane.tell('you answered in Codemux', { type: 'requestClosed', key, scope });
    },
  };
}
