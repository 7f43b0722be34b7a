// Takes a workspace's work from uncommitted files to a merge: commit, update from the base, and merge or push.
import path from 'node:path';
import { CodemuxError } from '../../../protocol/errors';
import type { HomePaths } from '../../system/home';
import type { Handlers } from '../../system/rpc/connection';
import type { LayoutStore } from '../../workspaces/layout-store';
import type { WindowSessions } from '../../workspaces/window-sessions';
import { workspaceOf } from '../../workspaces/workspace-of';
import type { Workspaces } from '../../workspaces/workspaces';
import type { Feature } from '../feature';
import { Landings } from './landings';
import { openLastFailures } from './last-failures';
import type { Services } from './services';

interface Dependencies extends Services {
  paths: HomePaths;
  layout: LayoutStore;
  sessions: WindowSessions;
  workspaces: Workspaces;
}

export function start(dependencies: Dependencies): Feature {
  const { paths, notices, layout, sessions, workspaces, closed } = dependencies;
  const failures = openLastFailures(path.join(paths.home, 'landing-failures.json'), notices);
  const landings = new Landings(dependencies, failures);
  landings.changed.on((id) => workspaces.refresh(id));
  closed.store.changed.on(({ removed }) => {
    if (removed) failures.keepOnly([...layout.current.workspaces.map(({ id }) => id), ...closed.store.ids()]);
  });

  const handlers: Partial<Handlers> = {
    'landing.get': (request) => landings.describe(workspaceOf(dependencies, request), request.route),
    'landing.step': (request, connection) => {
      if (request.by_agent) {
        throw new CodemuxError(
          'refused',
          'an agent may not land work for the user; ask the user to review it in Changes',
        );
      }
      return landings.take(
        workspaceOf(dependencies, request),
        request,
        sessions.layoutOf(connection),
        connection.signal,
      );
    },
    'landing.stop': (request) => landings.stop(workspaceOf(dependencies, request)),
  };
  return {
    handlers,
    window: {
      subscribe: (window) => [
        landings.changed.on((workspace_id) => window.send({ event: 'landing', data: { workspace_id } })),
      ],
    },
    stop: () => landings.stopAll(),
  };
}
