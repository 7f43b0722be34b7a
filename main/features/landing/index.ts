// Takes a workspace's work from uncommitted files to a merge: commit, update from the base, and merge or push.
import { CodemuxError } from '../../../protocol/errors';
import type { Handlers } from '../../system/rpc/connection';
import type { LayoutStore } from '../../workspaces/layout-store';
import type { WindowSessions } from '../../workspaces/window-sessions';
import { workspaceOf } from '../../workspaces/workspace-of';
import type { Workspaces } from '../../workspaces/workspaces';
import type { Feature } from '../feature';
import { Landings } from './landings';
import type { Services } from './services';

interface Dependencies extends Services {
  layout: LayoutStore;
  sessions: WindowSessions;
  workspaces: Workspaces;
}

export function start(dependencies: Dependencies): Feature {
  const { sessions, workspaces, closed } = dependencies;
  const landings = new Landings(dependencies);
  landings.changed.on((id) => workspaces.refresh(id));
  closed.store.changed.on(({ added }) => added && landings.forget(added.id));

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
