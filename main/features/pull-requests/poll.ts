// Asks one GitHub host about many workspaces: one request for all of them, and more only for those that have changed.
import type { Answer, Field, GitHubApi } from './api';
import type { Branch } from './branch';
import { type Details, type DetailsOutcome, readDetails } from './details';
import { problemOf } from './failures';
import type { GitHubRepository } from './hosts';
import type { WorkspaceRecord } from './records';
import { chooseAmong, pullRequestField, readSummary, SUMMARY_FIELDS, type Summary, searchField } from './summary';
import type { Watched } from './watched';

const SUMMARIES_AT_ONCE = 50;
/** GitHub ends a request that takes more than ten seconds. */
const DETAILS_AT_ONCE = 10;

/** A workspace as it was when the poll began. */
export interface Target {
  watched: Watched;
  record: WorkspaceRecord;
  branch: Branch;
  /** Where the branch is pushed. */
  repository: GitHubRepository;
}

const openIdOf = ({ record: { summary, host }, repository }: Target) =>
  summary?.state === 'open' && host === repository.host ? summary.id : null;

function fieldFor(target: Target): Field {
  const id = openIdOf(target);
  return id ? pullRequestField(id, () => SUMMARY_FIELDS) : searchField(target.repository, target.branch.target.branch);
}

export class Poll {
  constructor(
    private readonly api: GitHubApi,
    private readonly host: string,
    private readonly now: number,
  ) {}

  /**
   * Throws if a request fails as a whole. An error about one workspace becomes its `problem`. `mayAsk` is called before
   * each batch, and the workspaces that it turns down keep their last answer, which puts them first in the next round.
   */
  async run(targets: Target[], mayAsk: (target: Target) => boolean): Promise<void> {
    const waiting = targets.toSorted((a, b) => (a.record.checked_at ?? 0) - (b.record.checked_at ?? 0));
    while (waiting.length > 0) {
      const changed = await this.readSummaries(waiting.splice(0, SUMMARIES_AT_ONCE).filter(mayAsk));
      while (changed.length > 0)
        await this.readWhole(new Map(changed.splice(0, DETAILS_AT_ONCE).filter(([target]) => mayAsk(target))));
    }
  }

  /** Reads the pull requests with these ids, and gives each to its workspace. */
  async readWhole(ids: Map<Target, string>): Promise<Map<string, DetailsOutcome>> {
    const outcomes = await readDetails(this.api, this.host, [...ids.values()], this.now);
    for (const [target, id] of ids) {
      const outcome = outcomes.get(id) as DetailsOutcome;
      if ('error' in outcome) await this.takePart(target, outcome.summary, outcome.error);
      else await this.take(target, outcome.summary, outcome);
    }
    return outcomes;
  }

  /** Gives the workspaces whose pull request must be read whole, each with its id. */
  private async readSummaries(targets: Target[]): Promise<[Target, string][]> {
    const answers = targets.length > 0 ? await this.api.query(this.host, targets.map(fieldFor)) : [];
    const changed: [Target, string][] = [];
    for (const [index, target] of targets.entries()) {
      const id = await this.takeAnswer(target, answers[index] as Answer).catch((error) => {
        target.watched.problem = problemOf(error);
      });
      if (id) changed.push([target, id]);
    }
    return changed;
  }

  /** Gives the id of a pull request that must be read whole. */
  private async takeAnswer(target: Target, answer: Answer): Promise<string | null> {
    const { record, branch } = target;
    if (openIdOf(target)) {
      const summary = readSummary(answer, this.now);
      if (answer.error) await this.takePart(target, summary, answer.error);
      else if (summary.state === 'open' && summary.details_stamp !== record.details?.stamp) return summary.id;
      else await this.take(target, summary);
      return null;
    }
    const found = await chooseAmong(answer, branch, record.summary?.id);
    const isKnown = found?.id === record.summary?.id && found?.state === record.summary?.state;
    if (found && !isKnown) return found.id;
    await this.take(target, found && record.summary);
    return null;
  }

  private async take({ watched, record }: Target, summary: Summary | null, details?: Details): Promise<void> {
    await watched.accept(record, { summary, details, at: this.now });
    record.host = this.host;
    watched.problem = null;
  }

  /** An error usually hides the checks, which a token may not be allowed to read. They stay as they were last seen. */
  private async takePart(target: Target, summary: Summary | null, error: unknown): Promise<void> {
    const { watched, record } = target;
    if (summary) {
      const before = record.summary?.head_commit === summary.head_commit ? record.summary : null;
      const counts = summary.counts.total > 0 ? summary.counts : (before?.counts ?? summary.counts);
      await watched.accept(record, { summary: { ...summary, counts }, at: record.checked_at ?? this.now });
      record.host = this.host;
    }
    watched.problem = problemOf(error);
  }
}
