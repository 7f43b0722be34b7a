// What windows and scripts can do with any pane: create, list, show, read and send to it.

import { CodemuxError } from '../../../protocol/errors';
import { MAX_READ_LINES, MAX_SEND_BYTES, SEND_TOO_LONG } from '../../../protocol/limits';
import { asTerminal } from '../../panes/kinds';
import type { Panes } from '../../panes/panes';
import { runningInPanes } from '../../panes/running';
import { send } from '../../panes/send';
import type { ResolveTarget } from '../../panes/targets';
import { CHROME_LINES, compact } from '../../panes/terminal/compact';
import { waitLimits } from '../../panes/wait';
import { isBlocked } from '../../status/state';
import type { Connection, Handlers } from '../../system/rpc/connection';
import { perConnection } from '../../system/rpc/per-connection';
import type { SettingsFile } from '../../system/settings/settings-file';
import { activatePane, locate, workspaceIn } from '../../workspaces/layout';
import type { LayoutStore } from '../../workspaces/layout-store';
import { asPaneName } from '../../workspaces/names';
import type { WindowSessions } from '../../workspaces/window-sessions';
import type { Workspaces } from '../../workspaces/workspaces';
import type { Attention } from '../attention/attention';
import type { Feature } from '../feature';
import type { Host } from '../host';
import type { UndoNotes } from '../undo';
import { listingOf } from './listing';

/** The start of a long text, which `pane.stage` holds for the connection's next `pane.send`. */
const stagedBy = perConnection(() => ({ text: '' }));

function takeStaged(connection: Connection, rest: string): string {
  const staged = stagedBy(connection);
  const text = staged.text + rest;
  staged.text = '';
  if (Buffer.byteLength(text) <= MAX_SEND_BYTES) return text;
  throw new CodemuxError('limit', SEND_TOO_LONG);
}

interface Dependencies {
  sessions: WindowSessions;
  host: Host;
  settings: SettingsFile;
  layout: LayoutStore;
  workspaces: Workspaces;
  panes: Panes;
  attention: Attention;
  resolve: ResolveTarget;
  undoNotes: UndoNotes;
}

export function start({
  host,
  layout,
  sessions,
  workspaces,
  panes,
  attention,
  settings,
  resolve,
  undoNotes,
}: Dependencies): Feature {
  const handlers: Partial<Handlers> = {
    'pane.create': (request, window) => workspaces.createPane(request, sessions.layoutOf(window)),
    'pane.list': ({ workspace_id }) => {
      const listed = workspace_id ? [workspaceIn(layout.current, workspace_id)] : layout.current.workspaces;
      return listed.flatMap(({ panes: records }) =>
        records.map(({ id }) => listingOf(panes.get(id), locate(layout.current, id).tab.id)),
      );
    },
    'pane.rename': (request) =>
      layout.change((draft) => {
        locate(draft, resolve(request).id).pane.name = asPaneName(request.name);
      }),
    'pane.risks': async (request) => ({ running: await runningInPanes([resolve(request)]) }),
    'pane.activate': (request, window) => {
      const { id } = resolve(request);
      sessions.layoutOf(window).changeEvenIfUnsaved((draft) => activatePane(draft, id));
      attention.lookAt([id]);
    },
    'pane.focus': async (request, window) => {
      const { id } = resolve(request);
      attention.reveal(id, window);
      if (host.mode === 'desktop') attention.expectRaise();
      await host.show();
      return { pane_id: id };
    },
    'pane.restart': (request) => asTerminal(resolve(request)).restart(),
    'pane.resume': async (request) => {
      const pane = asTerminal(resolve(request));
      if (request.decline) pane.declineResume();
      else await pane.resume(request.force);
    },
    'pane.dismiss_note': (request) => resolve(request).setNote(null),

    'pane.stage': ({ text }, connection) => {
      stagedBy(connection).text = takeStaged(connection, text);
    },
    'pane.send': async (request, connection) => {
      const text = takeStaged(connection, request.text);
      const pane = resolve(request);
      if (request.shell) pane.isDrivenByAgent = !!request.by_agent;
      if (request.undo_note === false && !request.shell) undoNotes.drop(pane, text);
      const note = !request.shell && undoNotes.noteFor(pane, text);
      const result = await send(pane, { ...request, text }, waitLimits(connection.signal, request.timeout_ms));
      return note ? { ...result, undo_note: note } : result;
    },
    'pane.keys': async (request) => {
      const pane = asTerminal(resolve(request));
      if (request.by_agent && !settings.current.agents_may_answer && (await pane.mayBeAtQuestion())) {
        throw new CodemuxError(
          'agent_blocked',
          `${pane.id} ${isBlocked(pane.state) ? 'is' : 'may be'} waiting for the user, and an agent may not answer for them; ask the user`,
        );
      }
      pane.isDrivenByAgent = !!request.by_agent;
      await pane.pressKeys(request.keys);
      return { pane_id: pane.id };
    },
    'pane.text': async (request) => {
      const pane = resolve(request);
      const lines = Math.min(request.lines, MAX_READ_LINES);
      const excerpt = await pane.ability('text').read(request.compact ? lines + CHROME_LINES : lines);
      return { pane_id: pane.id, ...(request.compact ? compact(excerpt, lines, pane.state.agent) : excerpt) };
    },
  };

  return {
    handlers,
    window: {
      snapshot: () => ({ panes: panes.all().map((pane) => pane.view()) }),
      subscribe: (window) => [panes.changed.on((data) => window.send({ event: 'pane', data }))],
    },
  };
}
