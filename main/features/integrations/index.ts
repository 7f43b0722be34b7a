// Checks, installs and removes the agents' hooks while the app runs.

import { PROBE_AGENT } from '../../../protocol/integrations';
import type { Handlers } from '../../system/rpc/connection';
import { perConnection } from '../../system/rpc/per-connection';
import type { Feature } from '../feature';
import { type Dependencies, Integrations } from './integrations';

export function start(deps: Dependencies): Feature {
  const integrations = new Integrations(deps);
  const subscribe = perConnection((client) =>
    client.onClose(integrations.changed.on((data) => client.send({ event: 'integrations', data }))),
  );

  const handlers: Partial<Handlers> = {
    'integration.watch': (_params, client) => {
      subscribe(client);
      client.send({ event: 'integrations', data: integrations.view() });
    },
    'integration.check': () => integrations.check(),
    'integration.install': (request) => integrations.install(request),
    'integration.uninstall': ({ agent }) => integrations.uninstall(agent),
    'integration.dismiss': ({ pane_id }) => integrations.runningAgents.dismiss(deps.panes.get(pane_id).id),
    'integration.report': async () => ({
      agents: await integrations.quickReport(),
      warnings: integrations.runningAgents.warnings(),
      probed_at: deps.router.lastEvents.get(PROBE_AGENT)?.at ?? null,
    }),
  };
  return { handlers };
}
