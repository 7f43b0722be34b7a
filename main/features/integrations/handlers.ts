import { PROBE_AGENT } from '../../../protocol/integrations';
import type { Services } from '../../app/services';
import type { Connection, Handlers } from '../../system/rpc/connection';
import { Answering } from '../answering/answering';
import { Integrations } from './integrations';

export function integrationHandlers(services: Services) {
  const integrations = new Integrations(services);
  const answering = new Answering(services);
  const watchers = new WeakSet<Connection>();

  return {
    'integration.watch': (_params, client) => {
      if (!watchers.has(client)) {
        client.onClose(integrations.changed.on((data) => client.send({ event: 'integrations', data })));
      }
      watchers.add(client);
      client.send({ event: 'integrations', data: integrations.view() });
    },
    'integration.check': () => integrations.check(),
    'integration.install': (request) => integrations.install(request),
    'integration.uninstall': ({ agent }) => integrations.uninstall(agent),
    'integration.dismiss': ({ pane_id }) => integrations.occupants.dismiss(services.panes.get(pane_id).id),
    'hook.ask': async (request, { signal }) => ({ decision: await answering.ask(request, signal) }),
    'integration.report': async () => ({
      agents: await integrations.glance(),
      warnings: integrations.occupants.warnings(),
      probed_at: services.router.lastEvents.get(PROBE_AGENT)?.at ?? null,
    }),
  } satisfies Partial<Handlers>;
}
