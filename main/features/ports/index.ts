// The ports that each workspace's processes listen on.
import { hostname } from 'node:os';
import type { Manifests } from '../../agents/manifests';
import type { Panes } from '../../panes/panes';
import type { HomePaths } from '../../system/home';
import type { Notices } from '../../system/notices';
import type { Terminals } from '../../terminals/types';
import type { LayoutStore } from '../../workspaces/layout-store';
import type { Presence } from '../attention/presence';
import type { Feature } from '../feature';
import { redirectTo } from './address';
import { Ports } from './ports';
import { Scanner } from './scanner';

interface Dependencies {
  paths: HomePaths;
  panes: Panes;
  layout: LayoutStore;
  manifests: Manifests;
  terminals: Terminals;
  notices: Notices;
  presence: Presence;
}

export function start(dependencies: Dependencies): Feature & { ports: Ports } {
  const { panes, terminals, notices, presence } = dependencies;
  const isAgentWorking = () => panes.all().some(({ state }) => state.shown.status === 'working');
  const ports = new Ports(new Scanner(dependencies), isAgentWorking);
  const activity = [terminals.printed, panes.terminalUsed, panes.changed, panes.aboutToClose];
  for (const event of [...activity, presence.changed, presence.hiddenChanged]) event.on(() => ports.wake());

  return {
    ports,
    handlers: {
      'port.address': async ({ workspace_id, port, redirect }) => {
        const address = await ports.address(workspace_id, port);
        if (!redirect) return address;
        const advice = `Your browser did not reach port ${port}, which is on ${hostname()}. From another computer, forward it first, as with ssh -N -L ${port}:localhost:${port} ${hostname()}, and open localhost:${port}.`;
        return { ...address, url: await redirectTo(address.url, () => notices.add('info', advice)) };
      },
    },
    window: {
      snapshot: () => ({ ports: ports.latest }),
      subscribe: (window) => [
        ports.addWindow(() => !presence.isHidden(window)),
        ports.changed.on((data) => window.send({ event: 'ports', data })),
      ],
    },
    stop: () => ports.stop(),
  };
}
