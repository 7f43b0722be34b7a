// What all tasks in one repository share, so that they do not fail on each other's locks.
import { setTimeout as sleep } from 'node:timers/promises';
import { Queue } from '../../system/queue';
import { isLocked } from './failures';

const LOCK_WAITS_MS = [50, 100, 200, 400, 800];

export interface RemoteAnswer {
  /** Null if the remote has no such branch, or did not answer. */
  branch: string | null;
  /** Why the remote could not be asked or the branch could not be fetched. */
  failure: string | null;
}

export class SharedState {
  /** For steps that write the repository's settings, branches or list of worktrees. */
  readonly writes = new Queue();
  /** The branch that the remote last named as its default. `origin/HEAD` is the user's, and is left as it is. */
  reportedDefault: string | undefined;
  private readonly questions = new Map<string, Promise<RemoteAnswer>>();

  /** Tasks that ask a remote the same question at the same time get one answer. */
  once(question: string, ask: () => Promise<RemoteAnswer>): Promise<RemoteAnswer> {
    const answer = this.questions.get(question) ?? ask().finally(() => this.questions.delete(question));
    this.questions.set(question, answer);
    return answer;
  }

  /** Agents and editors run git in the same repository, and hold its locks for a moment. */
  async retryIfLocked<Outcome>(step: () => Promise<Outcome>): Promise<Outcome> {
    for (const wait of LOCK_WAITS_MS) {
      try {
        return await step();
      } catch (error) {
        if (!isLocked(error)) throw error;
        await sleep(wait);
      }
    }
    return step();
  }
}
