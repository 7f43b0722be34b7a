// Writes a planned undo or redo under a journal, and completes one that a crash interrupted.
import { CodemuxError, messageOf } from '../../../protocol/errors';
import { firstFew, shownPath, targetName } from '../../../protocol/undo-wording';
import { isFolder } from '../../system/files';
import { newId } from '../../system/ids';
import type { Notices } from '../../system/notices';
import { causeOfFailedSave, SaveError } from '../../system/unsaved';
import { type Change, pathsIn } from './disk';
import type { History, Operation } from './history';
import { Transaction } from './transaction';

interface WriterDependencies {
  notices: Notices;
  agentsWorkingIn(folder: string): string[];
  /** The real paths of the folders that must stay even when an undo empties them. */
  foldersInUse(): string[];
}

const transactionOf = ({ entry, id, writes }: Operation) => new Transaction(entry.root, id, writes);
const nameOf = ({ kind, entry }: Operation) => `${kind} of ${targetName(entry.target)} in ${entry.root}`;

export class Writer {
  constructor(private readonly deps: WriterDependencies) {}

  refuseIfAgentWorksIn(root: string): void {
    const agents = this.deps.agentsWorkingIn(root);
    if (agents.length === 0) return;
    const remedy = 'wait for its turn to end, or interrupt it. If it has gone silent, dismiss its status';
    throw new CodemuxError('refused', `an agent is working in ${root} (${firstFew(agents)}); ${remedy}`);
  }

  /** If a file was edited since it was read, it changes nothing and gives that file's path. */
  async write(
    history: History,
    what: Pick<Operation, 'kind' | 'entry'>,
    writes: Change[],
  ): Promise<string | undefined> {
    try {
      const operation = { ...what, id: newId(), writes: await history.files.save(writes), recorded: false };
      await history.begin(operation);
      const transaction = transactionOf(operation);
      await transaction.stage(writes);
      this.refuseIfAgentWorksIn(what.entry.root);
      return transaction.commit();
    } catch (error) {
      if (error instanceof CodemuxError && !(error instanceof SaveError)) throw error;
      const cause = error instanceof SaveError ? error.reason : causeOfFailedSave(error);
      throw new CodemuxError('storage', `the ${what.kind} could not be written: ${cause}`);
    } finally {
      this.conclude(history);
    }
  }

  /** Throws if the journal has an operation that cannot be completed yet. */
  recover(history: History): void {
    const { journal } = history;
    try {
      if (journal && !journal.recorded) {
        const { root } = journal.entry;
        if (!isFolder(root)) throw new Error('the folder is gone');
        const transaction = transactionOf(journal);
        transaction.restoreMissing((version) => history.files.readSync(version));
        transaction.finish({ onlyRepair: this.deps.agentsWorkingIn(root).length > 0 });
      }
      const outcome = this.conclude(history);
      if (!journal || outcome === 'partial' || journal.recorded) return;
      const result = outcome === 'whole' ? 'It has now been finished' : 'No file was changed';
      this.deps.notices.add('info', `Codemux stopped during the ${nameOf(journal)}. ${result}.`);
    } catch (error) {
      if (!journal) throw error;
      throw new CodemuxError(
        'storage',
        `The ${nameOf(journal)} was interrupted, and cannot be finished: ${messageOf(error)}`,
      );
    }
  }

  /** Records how far the journal's operation came, and cleans up after it. */
  private conclude(history: History): 'whole' | 'partial' | 'nothing' {
    const { journal } = history;
    let outcome: 'whole' | 'partial' | 'nothing' = 'nothing';
    if (journal && !journal.recorded) {
      const replaced = transactionOf(journal).replaced();
      const remaining = pathsIn(journal.writes).filter((path) => !replaced.has(path));
      history.record(journal, replaced);
      if (remaining.length === 0) outcome = 'whole';
      else if (replaced.size > 0) outcome = 'partial';
      if (outcome === 'partial') {
        const left = `It left these files as they are: ${firstFew(remaining.map(shownPath))}`;
        this.deps.notices.add('error', `The ${nameOf(journal)} was interrupted. ${left}. Run it again to finish it.`);
      }
    }
    if (journal) transactionOf(journal).cleanUp(this.deps.foldersInUse());
    history.tidy();
    return outcome;
  }
}
