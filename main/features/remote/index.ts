// Paired devices: phones and other browsers that reach this Codemux over the network.

import { CodemuxError } from '../../../protocol/errors';
import type { HomePaths } from '../../system/home';
import type { Notices } from '../../system/notices';
import type { Connection, Gate, Handlers, Send } from '../../system/rpc/connection';
import { perConnection } from '../../system/rpc/per-connection';
import type { Feature } from '../feature';
import { gateFor } from './access';
import { type PhoneDependencies, phoneHandlers } from './phone-handlers';
import { Remote } from './remote';

interface Dependencies extends PhoneDependencies {
  paths: HomePaths;
  notices: Notices;
  distFolder: string;
  connect(send: Send, options: { gate: Gate }): Connection;
}

export async function start(deps: Dependencies): Promise<Feature & { remote: Remote }> {
  const { paths, notices, distFolder, panes, connect } = deps;
  const remote: Remote = new Remote(paths.remote, notices, {
    distFolder,
    connectAs: (access) => (send) => connect(send, { gate: gateFor(access, panes, remote.devices.codes) }),
  });
  const { devices } = remote;
  const subscribe = perConnection((connection) =>
    connection.onClose(remote.changed.on(() => connection.send({ event: 'remote', data: remote.state() }))),
  );

  // If an agent could pair a device, it could answer its own permission requests.
  const refuseAgents = (by_agent: boolean | undefined) => {
    if (!by_agent) return;
    throw new CodemuxError('refused', 'an agent may not pair a device or open Codemux to one; ask the user');
  };

  const handlers: Partial<Handlers> = {
    ...phoneHandlers(deps),
    'remote.get': (_params, connection) => {
      subscribe(connection);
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
      // The code goes in the URL's fragment, which reaches neither a proxy's log nor the server that draws a link's
      // preview.
      return { code, url: `${url}#pair=${code}`, access, expires_at };
    },
    'remote.revoke': ({ device, all }) => {
      if (!device === !all) throw new CodemuxError('invalid_request', 'name one device, or give --all');
      return devices.revoke(device ? [devices.named(device)] : devices.all());
    },
  };
  await remote.resume();
  return { handlers, stop: () => remote.close(), remote };
}
