// The status bus: the files in which every agent's status is kept, whether it runs in a pane or in another terminal.

import type { Elsewhere } from '../../../protocol/view';
import type { Manifests } from '../../agents/manifests';
import type { Panes } from '../../panes/panes';
import type { HomePaths } from '../../system/home';
import type { Notices } from '../../system/notices';
import type { SettingsFile } from '../../system/settings/settings-file';
import type { Feature } from '../feature';
import { keepHerdrInSync } from './herdr-sync';
import { LiveBus } from './live-bus';

/** Limits the agents that a window is sent. The bus can hold thousands, and each change would send them all again. */
const MAX_SENT_TO_WINDOW = 200;

interface Dependencies {
  paths: HomePaths;
  notices: Notices;
  settings: SettingsFile;
  manifests: Manifests;
  environment: Promise<Record<string, string>>;
  panes: Panes;
}

export function start({
  paths,
  notices,
  settings,
  manifests,
  environment,
  panes,
}: Dependencies): Feature & { bus: LiveBus } {
  const bus = new LiveBus(paths, panes, manifests, notices);
  const stopHerdrSync = keepHerdrInSync(bus.folder, settings, environment, manifests);
  const elsewhere = (): Elsewhere => {
    const all = bus.elsewhere();
    return { entries: all.slice(0, MAX_SENT_TO_WINDOW), total: all.length };
  };

  return {
    window: {
      snapshot: () => ({ elsewhere: elsewhere() }),
      subscribe: (window) => [bus.changed.on(() => window.send({ event: 'elsewhere', data: elsewhere() }))],
    },
    stop() {
      stopHerdrSync();
      return bus.close();
    },
    bus,
  };
}
