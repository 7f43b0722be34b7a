// The app as a whole: its health, opening and quitting it, its settings and its notices.

import { homedir } from 'node:os';
import { shownSettings } from '../../../protocol/settings';
import { VERSION } from '../../../protocol/version';
import type { ChatKeepers } from '../../panes/chat-keepers/keepers';
import type { Panes } from '../../panes/panes';
import type { HomePaths } from '../../system/home';
import type { Notices } from '../../system/notices';
import type { Handlers } from '../../system/rpc/connection';
import type { SettingsFile } from '../../system/settings/settings-file';
import type { Terminals } from '../../terminals/types';
import type { Workspaces } from '../../workspaces/workspaces';
import type { Feature } from '../feature';
import type { Host } from '../host';
import { lossesOfQuitting, quitRefusal } from './quit-losses';

interface Dependencies {
  host: Host;
  paths: HomePaths;
  notices: Notices;
  settings: SettingsFile;
  terminals: Terminals;
  chatKeepers: ChatKeepers;
  panes: Panes;
  workspaces: Workspaces;
  hookPort(): number;
}

export function start(deps: Dependencies): Feature {
  const { host, paths, notices, settings, workspaces, hookPort } = deps;

  const handlers: Partial<Handlers> = {
    'app.health': () => ({ version: VERSION, pid: process.pid, mode: host.mode, hook_port: hookPort() }),
    'app.open': async ({ path }) => {
      if (path) await workspaces.open(path);
      return { url: await host.show() };
    },
    'app.quit': async ({ terminals = false, force }) => {
      const losses = force ? [] : await lossesOfQuitting(deps, { end: terminals });
      if (losses.length > 0) throw quitRefusal(losses);
      // Quit after the reply has been sent.
      setImmediate(() => host.quit({ end: terminals }));
    },

    'notice.dismiss': ({ notice_id }) => notices.dismiss(({ id }) => id === notice_id),
    'settings.update': (changes) => settings.update(changes),
  };

  return {
    handlers,
    window: {
      snapshot: () => ({
        notices: notices.all,
        settings: shownSettings(settings.current),
        host: { platform: process.platform, user_home: homedir(), settings_file: paths.settings, version: VERSION },
      }),
      subscribe: (window) => [
        notices.changed.on(() => window.send({ event: 'notices', data: notices.all })),
        settings.changed.on(() => window.send({ event: 'settings', data: shownSettings(settings.current) })),
      ],
    },
  };
}
