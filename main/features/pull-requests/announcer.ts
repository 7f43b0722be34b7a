// Puts failed checks and new comments in the inbox once, and resolves the notice when they are over.
import { type Feedback, feedbackOfNotice, noticeKey } from '../../../protocol/pull-request-notices';
import type { Inbox, Sender } from '../questions/inbox';
import type { Records } from './records';
import type { Watched } from './watched';

const NAMES_SHOWN = 3;

function listOf(all: string[]): string {
  const names = [...new Set(all)];
  const more = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : '';
  return names.slice(0, NAMES_SHOWN).join(', ') + more;
}

export class Announcer {
  constructor(
    private readonly inbox: Inbox,
    private readonly records: Records,
    private readonly senderOf: (workspaceId: string) => Sender,
  ) {}

  update(workspaces: Iterable<Watched>): void {
    const current = new Set<string>();
    for (const watched of workspaces) {
      const { id, record, failedChecks, unsentComments } = watched;
      if (record.summary?.state !== 'open') continue;
      const { number, id: pullRequestId } = record.summary;
      const { announced, sent } = this.records.historyOf(pullRequestId);
      const announce = (feedback: Feedback, items: { id: string }[], text: string) => {
        const ids = items.map((item) => item.id).filter((itemId) => !sent.includes(itemId));
        const key = noticeKey(id, feedback);
        if (ids.length > 0) current.add(key);
        if (ids.every((itemId) => announced.includes(itemId))) return;
        // The jobs of a matrix fail one after another. They add to the open notice, which raises no second alert.
        const isSameRun = feedback === 'checks' && ids.some((itemId) => announced.includes(itemId));
        if (!isSameRun) this.resolve((other) => other === key);
        const open = this.inbox.items.find((item) => item.key === key && item.state === 'open');
        const { pane_id, agent, cwd } = open ?? this.senderOf(id);
        this.inbox.notify(text, key, { pane_id, agent, cwd });
        this.records.remember(pullRequestId, 'announced', ids);
      };
      const comments = unsentComments.length === 1 ? 'A comment' : `${unsentComments.length} comments`;
      announce('checks', failedChecks, `Checks failed on #${number}: ${listOf(failedChecks.map(({ name }) => name))}`);
      announce(
        'comments',
        unsentComments,
        `${comments} on #${number} from ${listOf(unsentComments.map(({ author }) => author))}`,
      );
    }
    this.resolve((key) => !current.has(key));
  }

  private resolve(isOver: (key: string) => boolean): void {
    for (const item of this.inbox.items) {
      if (item.state === 'open' && item.key && feedbackOfNotice(item.key) && isOver(item.key)) {
        this.inbox.resolve(item.id, item);
      }
    }
  }
}
