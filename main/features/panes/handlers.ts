import { CodemuxError } from '../../../protocol/errors';
import { MAX_READ_LINES, MAX_SEND_BYTES, SEND_TOO_LONG } from '../../../protocol/limits';
import type { Services } from '../../app/services';
import { runningInPanes } from '../../panes/running';
import { send } from '../../panes/send';
import { CHROME_LINES, compact } from '../../panes/terminal/compact';
import { mayBeAtQuestion } from '../../panes/terminal/readiness';
import { asTerminal } from '../../panes/terminal/terminal-pane';
import { patienceOf } from '../../panes/wait';
import { isBlocked } from '../../status/state';
import type { Connection, Handlers } from '../../system/rpc/connection';
import { encodeKey } from '../../terminals/keeper/input';
import { activatePane, locate, workspaceIn } from '../../workspaces/layout';
import { asPaneName } from '../../workspaces/names';

const PLAIN_KEYBOARD = { applicationCursor: false, bracketedPaste: false, kittyFlags: 0 };

function takeStaged(connection: Connection, rest: string): string {
  const text = connection.staged + rest;
  connection.staged = '';
  if (Buffer.byteLength(text) <= MAX_SEND_BYTES) return text;
  throw new CodemuxError('limit', SEND_TOO_LONG);
}

export function paneHandlers({ host, layout, workspaces, panes, attention, terminals, settings, resolve }: Services) {
  const show = (id: string) => layout.changeEvenIfUnsaved((draft) => activatePane(draft, id));

  return {
    'pane.create': (request) => workspaces.createPane(request),
    'pane.list': ({ workspace_id }) => {
      const listed = workspace_id ? [workspaceIn(layout.current, workspace_id)] : layout.current.workspaces;
      return listed
        .flatMap((workspace) => workspace.panes.map(({ id }) => panes.get(id)))
        .map((pane) => {
          const { id, status, note: _, ...described } = pane.view();
          return {
            pane_id: id,
            tab_id: locate(layout.current, id).tab.id,
            ...described,
            status: status.status,
            agent: status.agent,
            pid: pane.pid,
          };
        });
    },
    'pane.rename': (request) =>
      layout.change((draft) => {
        locate(draft, resolve(request).id).pane.name = asPaneName(request.name);
      }),
    'pane.risks': async (request) => ({ running: await runningInPanes([resolve(request)]) }),
    'pane.activate': (request) => {
      const { id } = resolve(request);
      show(id);
      attention.lookAt([id]);
    },
    'pane.focus': async (request) => {
      const { id } = resolve(request);
      attention.reveal(id);
      if (host.mode === 'desktop') attention.expectRaise();
      await host.show();
      return { pane_id: id };
    },
    'pane.restart': (request) => {
      const pane = asTerminal(resolve(request));
      return pane.runner.startOrThrow({ cwd: pane.cwd });
    },
    'pane.resume': async (request) => {
      const pane = asTerminal(resolve(request));
      if (request.decline) pane.resumption.resumable = null;
      else await pane.runner.resume(request.force);
      pane.publish();
    },
    'pane.dismiss_note': (request) => {
      const pane = resolve(request);
      pane.note = null;
      pane.publish();
    },

    'pane.stage': ({ text }, connection) => {
      connection.staged = takeStaged(connection, text);
    },
    'pane.send': (request, connection) => {
      const text = takeStaged(connection, request.text);
      return send(resolve(request), { ...request, text }, patienceOf(connection.signal, request.timeout_ms));
    },
    'pane.keys': async (request) => {
      const pane = asTerminal(resolve(request));
      if (request.by_agent && !settings.current.agents_may_answer && (await mayBeAtQuestion(pane))) {
        throw new CodemuxError(
          'agent_blocked',
          `${pane.id} ${isBlocked(pane.state) ? 'is' : 'may be'} waiting for the user, and an agent may not answer for them; ask the user`,
        );
      }
      const presses = request.keys.map((key) => encodeKey(key, PLAIN_KEYBOARD));
      await pane.runner.started();
      // As in the window, Enter restarts a pane whose process has ended.
      if (pane.runner.ended && presses.includes('\r')) await pane.runner.startOrThrow({ cwd: pane.cwd });
      else {
        // Fails if the keeper does not answer, before the keys count as evidence.
        await terminals.sync(pane.terminalId);
        for (const data of presses) pane.typed(data);
        await terminals.press(pane.terminalId, request.keys);
      }
      return { pane_id: pane.id };
    },
    'pane.text': async (request) => {
      const pane = resolve(request);
      const lines = Math.min(request.lines, MAX_READ_LINES);
      const excerpt = await pane.read(request.compact ? lines + CHROME_LINES : lines);
      return { pane_id: pane.id, ...(request.compact ? compact(excerpt, lines) : excerpt) };
    },
  } satisfies Partial<Handlers>;
}
