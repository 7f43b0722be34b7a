// The inbox: agents' notices, and every question with its outcome. It is saved, so it survives a restart.
import * as z from 'zod';
import { CodemuxError } from '../../../protocol/errors';
import { type Asker, type InboxItem, inboxItemSchema, type Question } from '../../../protocol/questions';
import { asDetail, asParagraphs } from '../../../protocol/text';
import { answerInWords } from '../../panes/questions/checks';
import type { Questions } from '../../panes/questions/questions';
import { Emitter } from '../../system/emitter';
import { newId } from '../../system/ids';
import type { Notices } from '../../system/notices';
import { Store } from '../../system/store';

const INBOX_VERSION = 1;
const ITEMS_KEPT = 500;

const inboxSchema = z.object({ items: z.array(inboxItemSchema) });

export type Sender = Pick<Asker, 'pane_id' | 'agent' | 'cwd'>;

const isPending = ({ kind, state }: InboxItem) => kind !== 'notice' && state === 'open';

/**
 * Whether the item came from this sender. Keys are scoped to their sender, so that two agents can both use the key
 * `tests`.
 */
const isFrom = (item: InboxItem, { pane_id, cwd }: Sender) =>
  item.pane_id === pane_id && (!!pane_id || item.cwd === cwd);

export class Inbox {
  /** Emits the item that is new or has changed, or null when items were cleared. */
  readonly changed = new Emitter<InboxItem | null>();
  /** Newest first. */
  items: InboxItem[];
  private readonly store: Store<z.infer<typeof inboxSchema>>;

  constructor(
    file: string,
    readonly questions: Questions,
    notices: Notices,
  ) {
    this.store = new Store(file, INBOX_VERSION, inboxSchema, notices);
    // A question that was pending when the app ended stays open only while its asker may still return.
    this.items = (this.store.loadIfReadable()?.items ?? []).map((item) =>
      isPending(item) && !questions.mayBePending(item.id) ? { ...item, state: 'cancelled' } : item,
    );
    const list = ({ id, kind, text, pane_id, agent, subagent, cwd, branch }: Question) => {
      // A question that has returned after a restart is listed already, and has had its alert.
      if (this.find(id)) return;
      const origin = { pane_id, agent, subagent, cwd, branch };
      this.add({ id, kind, text: asDetail(text), ...origin, key: null, at: Date.now(), state: 'open', answer: null });
    };
    // A chat that has outlived the app opens its questions before the inbox starts.
    for (const question of questions.all()) list(question);
    questions.opened.on(list);
    questions.closed.on(({ question, outcome }) => {
      const answer = outcome.state === 'answered' ? asDetail(answerInWords(question, outcome.answer)) : null;
      this.closeQuestion(question.id, { state: outcome.state, answer });
    });
    questions.saved.abandoned.on(({ id, state }) => this.closeQuestion(id, { state }));
  }

  get openNotices(): number {
    return this.items.filter(({ kind, state }) => kind === 'notice' && state === 'open').length;
  }

  get(id: string): InboxItem {
    const item = this.find(id);
    if (!item)
      throw new CodemuxError('not_found', `the inbox has nothing called "${id}"`, { cli: 'see codemux inbox' });
    return item;
  }

  notify(words: string, key: string | null, sender: Sender): InboxItem {
    const text = asParagraphs(words);
    const earlier = key === null ? undefined : this.openNotice(key, sender);
    if (earlier?.text === text) return earlier;
    const id = earlier?.id ?? newId('n');
    return this.add({ id, kind: 'notice', text, ...sender, key, at: Date.now(), state: 'open', answer: null });
  }

  resolve(idOrKey: string, sender: Sender): InboxItem {
    const item = this.openNotice(idOrKey, sender) ?? this.get(idOrKey);
    if (isPending(item)) throw new CodemuxError('refused', `${item.id} is a question; use codemux answer`);
    return item.state === 'open' ? this.amend(item, { state: 'resolved' }) : item;
  }

  clear(): void {
    this.replace(this.items.filter(isPending), null);
  }

  private find(id: string): InboxItem | undefined {
    return this.items.find((item) => item.id === id);
  }

  private closeQuestion(id: string, outcome: Partial<InboxItem>): void {
    const item = this.find(id);
    if (item?.state === 'open') this.amend(item, outcome);
  }

  private openNotice(key: string, sender: Sender): InboxItem | undefined {
    return this.items.find((item) => item.key === key && item.state === 'open' && isFrom(item, sender));
  }

  private add(item: InboxItem): InboxItem {
    const items = [item, ...this.items.filter(({ id }) => id !== item.id)];
    // At the limit, drop the oldest closed item, or else the oldest open notice. A pending question is never dropped.
    const dropped = items.findLast(({ state }) => state !== 'open') ?? items.findLast(({ kind }) => kind === 'notice');
    this.replace(items.length > ITEMS_KEPT ? items.filter((one) => one !== dropped) : items, item);
    return item;
  }

  private amend(item: InboxItem, changes: Partial<InboxItem>): InboxItem {
    const amended = { ...item, ...changes };
    this.replace(
      this.items.map((one) => (one === item ? amended : one)),
      amended,
    );
    return amended;
  }

  private replace(items: InboxItem[], changed: InboxItem | null): void {
    this.items = items;
    this.store.keep({ items });
    this.changed.emit(changed);
  }
}
