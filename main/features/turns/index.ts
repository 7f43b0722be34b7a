// Records what each turn of each agent changed, from a snapshot of the files at its start and one at its end.
import { CodemuxError } from '../../../protocol/errors';
import { projectAround } from '../../git/project-folder';
import type { Snapshot, Snapshots } from '../../git/snapshots';
import type { Panes } from '../../panes/panes';
import { Emitter } from '../../system/emitter';
import { expandTilde } from '../../system/home';
import { Queue } from '../../system/queue';
import { workspaceIn } from '../../workspaces/layout';
import type { LayoutStore } from '../../workspaces/layout-store';
import { workspaceOf } from '../../workspaces/workspace-of';
import type { Feature } from '../feature';
import type { Turn, TurnsService } from './service';

export type { Turn, TurnsService } from './service';

interface Dependencies {
  layout: LayoutStore;
  panes: Panes;
  snapshots: Snapshots;
}

export function start({ layout, panes, snapshots }: Dependencies): Feature & { turns: TurnsService } {
  const all: Turn[] = [];
  const running = new Map<string, { turn: Turn; start: Promise<Snapshot | null> }>();
  const seen = new Map<string, Snapshot>();
  const ended = new Emitter<Turn>();
  const endings = new Queue();
  const of = (id: string) => all.filter(({ workspace_id }) => workspace_id === id);
  const folderOf = (id: string) => workspaceIn(layout.current, id).path;
  const take = async (id: string) => snapshots.take(folderOf(id));

  panes.updated.on(({ id: pane_id, workspaceId: workspace_id, state }) => {
    const open = running.get(pane_id);
    if (state.turn && state.agent && !open) {
      const turn: Turn = {
        ...{ turn: of(workspace_id).length + 1, workspace_id, pane_id, agent: state.agent, prompt: null },
        ...{ started_at: Date.now(), ended_at: null, files: 0, added: 0, removed: 0, outcome: null, late: false },
        ...{ shared_with: [], skipped: [], more_skipped: 0, problem: null, last_words: null, start: null, end: null },
      };
      all.push(turn);
      running.set(pane_id, { turn, start: take(workspace_id).catch(() => null) });
    } else if (!state.turn && open) {
      running.delete(pane_id);
      void endings.run(async () => {
        const [start, end] = [await open.start, await take(workspace_id).catch(() => null)];
        if (start && !seen.has(workspace_id)) seen.set(workspace_id, start);
        const changed = start && end && (await snapshots.repository(end.root));
        const names = changed ? await changed.text('diff-tree', '-r', '--name-only', start.tree, end.tree) : '';
        const files = names.split('\n').filter(Boolean).length;
        ended.emit(Object.assign(open.turn, { start, end, files, ended_at: Date.now() }));
      });
    }
  });

  const checkoutOf = (folder: string) => projectAround(folder, expandTilde('~'));
  return {
    handlers: { 'turns.list': (request) => of(workspaceOf({ layout, panes }, request).id) },
    turns: {
      of,
      ended,
      settled: () => endings.idle,
      pairOf: async (id, number) => {
        const { start, end } = of(id)[number - 1] ?? {};
        if (start && end) return { start, end, skipped: [] };
        throw new CodemuxError('not_found', `${id} has no finished turn ${number}`);
      },
      isAgentWorkingIn: (folder) =>
        panes.all().some((pane) => pane.state.turn && checkoutOf(folderOf(pane.workspaceId)) === checkoutOf(folder)),
      lastSeen: (id) => seen.get(id) ?? null,
      markSeen: async (id, tree) => {
        seen.set(id, { root: checkoutOf(folderOf(id)), tree, exact: tree, skipped: [] });
      },
    },
  };
}
