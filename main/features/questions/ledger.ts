// The inbox: agents' notices, and what was asked and what came of it. It outlasts a restart.
import * as z from 'zod';
import { CodemuxError } from '../../../protocol/errors';
import { type Asker, type InboxItem, inboxItemSchema } from '../../../protocol/questions';
import { asDetail } from '../../../protocol/text';
import { answerInWords } from '../../panes/questions/checks';
import type { Questions } from '../../panes/questions/questions';
import { Emitter } from '../../system/emitter';
import { newId } from '../../system/ids';
import type { Notices } from '../../system/notices';
import { Store } from '../../system/store';

const LEDGER_VERSION = 1;
const ITEMS_KEPT = 500;

const ledgerSchema = z.object({ items: z.array(inboxItemSchema) });

export type Sender = Pick<Asker, 'pane_id' | 'agent' | 'cwd'>;

const isPending = ({ kind, state }: InboxItem) => kind !== 'notice' && state === 'open';

/** A key is its sender's own, so that two agents can both use `tests`. */
const isFrom = (item: InboxItem, { pane_id, cwd }: Sender) =>
  item.pane_id === pane_id && (!!pane_id || item.cwd === cwd);

export class Ledger {
  /** With the item that is new or has changed, or null when some were forgotten. */
  readonly changed = new Emitter<InboxItem | null>();
  /** Newest first. */
  items: InboxItem[];
  private readonly store: Store<z.infer<typeof ledgerSchema>>;

  constructor(
    file: string,
    readonly questions: Questions,
    notices: Notices,
  ) {
    this.store = new Store(file, LEDGER_VERSION, ledgerSchema, notices);
    // Whoever waited for an answer lost the line when the app ended.
    this.items = (this.store.loadIfReadable()?.items ?? []).map((item) =>
      isPending(item) ? { ...item, state: 'cancelled' } : item,
    );
    questions.opened.on(({ id, kind, text, pane_id, agent, subagent, cwd, branch, asked_at: at }) => {
      const origin = { pane_id, agent, subagent, cwd, branch };
      this.add({ id, kind, text: asDetail(text), ...origin, key: null, at, state: 'open', answer: null });
    });
    questions.closed.on(({ question, outcome }) => {
      const answer = outcome.state === 'answered' ? asDetail(answerInWords(question, outcome.answer)) : null;
      this.amend(this.get(question.id), { state: outcome.state, answer });
    });
  }

  get openNotices(): number {
    return this.items.filter(({ kind, state }) => kind === 'notice' && state === 'open').length;
  }

  get(id: string): InboxItem {
    const item = this.items.find((item) => item.id === id);
    if (!item) throw new CodemuxError('not_found', `the inbox has nothing called "${id}"; see codemux inbox`);
    return item;
  }

  notify(words: string, key: string | null, sender: Sender): InboxItem {
    const text = asDetail(words);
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

  private openNotice(key: string, sender: Sender): InboxItem | undefined {
    return this.items.find((item) => item.key === key && item.state === 'open' && isFrom(item, sender));
  }

  private add(item: InboxItem): InboxItem {
    const items = [item, ...this.items.filter(({ id }) => id !== item.id)];
    // What is over goes before a notice that nobody has dealt with, and a pending question never.
    const spare = items.findLast(({ state }) => state !== 'open') ?? items.findLast(({ kind }) => kind === 'notice');
    this.replace(items.length > ITEMS_KEPT ? items.filter((one) => one !== spare) : items, item);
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
