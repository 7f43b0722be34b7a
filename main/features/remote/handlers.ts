import { CodemuxError } from '../../../protocol/errors';
import type { Services } from '../../app/services';
import type { Connection, Handlers } from '../../system/rpc/connection';

export function remoteHandlers({ remote, panes }: Services) {
  const { devices } = remote;
  const followers = new WeakSet<Connection>();

  // With a device of its own, an agent could answer its own permissions.
  const refuseAgents = (by_agent: boolean | undefined) => {
    if (!by_agent) return;
    throw new CodemuxError('refused', 'an agent may not pair a device or open Codemux to one; ask the user');
  };

  return {
    'remote.get': (_params, connection) => {
      if (!followers.has(connection))
        connection.onClose(remote.changed.on(() => connection.send({ event: 'remote', data: remote.state() })));
      followers.add(connection);
      return remote.state();
    },
    'remote.on': ({ caller, by_agent, ...change }) => {
      refuseAgents(by_agent);
      return remote.turnOn(change);
    },
    'remote.off': () => remote.turnOff(),
    'remote.pair': async ({ caller, by_agent, access, name, ttl_ms, ...change }) => {
      refuseAgents(by_agent);
      const { url } = await remote.turnOn(change);
      const { code, expires_at } = devices.codes.issue({ access, name, shownIn: panes.byCaller(caller)?.id }, ttl_ms);
      // In the fragment, which reaches neither a proxy's log nor the server that draws a link's preview.
      return { code, url: `${url}#pair=${code}`, access, expires_at };
    },
    'remote.revoke': ({ device, all }) => {
      if (!device === !all) throw new CodemuxError('invalid_request', 'name one device, or give --all');
      return devices.revoke(device ? [devices.named(device)] : devices.all());
    },
  } satisfies Partial<Handlers>;
}
