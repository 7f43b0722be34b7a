// Undo and redo, one at a time: chooses what to take back, has it merged into today's files, and has that written.
import { CodemuxError } from '../../../protocol/errors';
import type { Conflict, UndoResult, UndoTarget } from '../../../protocol/undo';
import { LEFT_REASONS, shownPath, targetName, undoneOf, undoOf } from '../../../protocol/undo-wording';
import type { Repository } from '../../git/repository';
import type { Snapshots } from '../../git/snapshots';
import { newId } from '../../system/ids';
import { Queue } from '../../system/queue';
import type { Turn, TurnsService } from '../turns';
import { type Change, pathsIn } from './disk';
import type { Histories } from './histories';
import type { History, Operation } from './history';
import { keptByGit, touchedSince } from './leftovers';
import { plan } from './plan';
import { reversalOf } from './reversal';
import { renamesBetween } from './tree-changes';
import type { Writer } from './writer';

interface Dependencies {
  snapshots: Snapshots;
  turns: Pick<TurnsService, 'of' | 'settledIn' | 'pairOf'>;
  histories: Histories;
  writer: Writer;
}

interface Workspace {
  id: string;
  path: string;
}

const doubtAbout = ({ shared_with, late }: Turn) => (shared_with.length > 0 ? 'shared' : late && 'late');

export class Undos {
  readonly queue = new Queue();

  constructor(private readonly deps: Dependencies) {}

  undo(workspace: Workspace, asked: Partial<UndoTarget>, confirmed = false): Promise<UndoResult> {
    if (asked.hunk && !asked.path) throw new CodemuxError('invalid_request', 'a hunk needs the path of its file');
    const { turns } = this.deps;
    return this.alone(workspace, async (repository, history) => {
      const { root } = repository;
      const target = { ...asked, turn: asked.turn ?? this.latestTurn(workspace.id, history) };
      if (undoOf(history.undos, target)?.whole) {
        throw new CodemuxError('refused', `${targetName(target)} is already undone`);
      }
      const pair = await turns.pairOf(workspace.id, target.turn);
      const turn = turns.of(workspace.id).find((one) => one.turn === target.turn);
      if (!turn) throw new CodemuxError('not_found', `turn ${target.turn} has expired`);
      const { changes, left } = await reversalOf(repository, pair, target);
      const skipped = pair.skipped.filter(({ path }) => !target.path || path === target.path);
      left.push(...touchedSince(root, skipped, turn.started_at));
      if (changes.length === 0) {
        const [first] = left;
        const why = first
          ? `${shownPath(first.path)} cannot be undone: ${LEFT_REASONS[first.reason]}`
          : 'it has no changes';
        throw new CodemuxError('not_found', `there is nothing to undo in ${targetName(target)}; ${why}`);
      }
      // With a file or a hunk, the user has pointed at the very edits.
      const doubt = !target.path && !confirmed && doubtAbout(turn);
      if (doubt) return { outcome: 'unconfirmed', target, doubt, files: pathsIn(changes) };

      const inGit = await keptByGit(repository, pair, turn.started_at, pathsIn(changes));
      const { prompt, pane_id: pane_to_tell } = turn;
      const entry = { id: newId(), at: Date.now(), root, target, whole: true, tree: null, prompt, pane_to_tell };
      const made = await this.make(repository, history, { kind: 'undo', entry }, changes, pair.end.exact);
      if ('conflicts' in made) return { outcome: 'conflict', target, ...made };
      return { outcome: 'undone', undo_id: entry.id, target, ...made, left, ...inGit };
    });
  }

  redo(workspace: Workspace, { turn, undo_id }: { turn?: number; undo_id?: string }): Promise<UndoResult> {
    return this.alone(workspace, async (repository, history) => {
      const found = history.undos.findLast(
        ({ id, target }) => (undo_id ?? id) === id && (turn ?? target.turn) === target.turn,
      );
      if (!found)
        throw new CodemuxError('not_found', `there is no undo to redo in ${turn ? `turn ${turn}` : workspace.id}`);
      const { writes, ...undone } = found;
      const { id, target, tree } = undone;
      const changes = (await history.files.load(writes)).map(({ from, to }) => ({ from: to, to: from }));
      const entry = { ...undone, root: repository.root };
      const made = await this.make(repository, history, { kind: 'redo', entry }, changes, tree);
      if ('conflicts' in made) return { outcome: 'conflict', target, ...made };
      return { outcome: 'redone', undo_id: id, target, ...made, left: [], committed: false, staged: false };
    });
  }

  /** Runs the job once no other undo or redo runs, unless an agent works in the workspace's checkout. */
  private alone(workspace: Workspace, job: (repository: Repository, history: History) => Promise<UndoResult>) {
    const { snapshots, turns, histories, writer } = this.deps;
    return this.queue.run(async () => {
      const repository = await snapshots.repository(workspace.path);
      if (!repository)
        throw new CodemuxError('not_found', `${workspace.path} is not in a git repository, so it has no snapshots`);
      await turns.settledIn(repository.root);
      writer.refuseIfAgentWorksIn(repository.root);
      const history = histories.of(workspace.id);
      if (history.journal) writer.recover(history);
      return job(repository, history);
    });
  }

  private latestTurn(workspaceId: string, { undos }: History): number {
    // A turn that has no snapshots may have changed files too. It is refused, so that no older turn is undone by mistake.
    const mayHaveChanges = ({ start, end, problem }: Turn) => !!problem || start?.exact !== end?.exact;
    const turn = this.deps.turns
      .of(workspaceId)
      .findLast((one) => mayHaveChanges(one) && undoneOf(undos, one) !== 'all');
    if (!turn) throw new CodemuxError('not_found', `${workspaceId} has no turn with changes left to undo`);
    return turn.turn;
  }

  /** Makes the changes in today's files. `tree` is a snapshot in which the files have the names that they start from. */
  private async make(
    repository: Repository,
    history: History,
    operation: Pick<Operation, 'kind' | 'entry'>,
    changes: Change[],
    tree: string | null,
  ): Promise<{ files: string[] } | { conflicts: Conflict[] }> {
    const findRenames = async () => {
      const today = tree && (await this.deps.snapshots.take(repository.root));
      return today ? renamesBetween(repository, tree, today.exact) : null;
    };
    let renames: ReturnType<typeof findRenames> | undefined;
    const { writes, conflicts } = await plan(repository, changes, async (file) => {
      renames ??= findRenames();
      return (await renames)?.get(file);
    });
    if (conflicts.length > 0) return { conflicts };
    const edited = await this.deps.writer.write(history, operation, writes);
    if (edited) return { conflicts: [{ path: edited, reason: 'edited' }] };
    // A turn whose start snapshot comes late falls back on the last one, which must therefore have these edits.
    const after = await this.deps.snapshots.take(repository.root).catch(() => null);
    history.update([operation.entry.id], { tree: after?.exact ?? null });
    return { files: pathsIn(writes) };
  }
}
