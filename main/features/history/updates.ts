// Keeps the index up to date between searches, so that a search has little to read, and so that the index has a
// conversation before its agent deletes the transcript.
import { messageOf } from '../../../protocol/errors';
import type { Catalog, CatalogParts } from './catalog';
import type { Conversation } from './conversation';

/** What happened while the app was away is read this long after its start. */
const AFTER_START_MS = 20_000;
/** An agent may write its transcript a moment after its turn has ended. */
const AFTER_TURN_MS = 3000;

/** Returns a function that stops the updates. */
export function updateInBackground(catalog: Catalog, { panes, closed, notices }: CatalogParts): () => void {
  const due = new Set<string>();
  let timer: NodeJS.Timeout | undefined;
  let isStopped = false;

  const forgetDeleted = () =>
    catalog
      .forgetDeleted()
      .catch((error) => notices.add('error', `Could not delete a pane's history: ${messageOf(error)}`));

  async function update(conversations: Conversation[]): Promise<void> {
    for (const conversation of conversations) if (!isStopped) await conversation.update();
    await forgetDeleted();
  }

  function updateSoon(paneId: string): void {
    due.add(paneId);
    timer ??= setTimeout(() => {
      const ids = [...due];
      due.clear();
      timer = undefined;
      void update(ids.flatMap((id) => catalog.of(id)));
    }, AFTER_TURN_MS).unref();
  }

  const first = setTimeout(() => update(catalog.all()), AFTER_START_MS).unref();
  const subscriptions = [
    panes.updated.on(({ id, state, closed }) => state.session && (closed || !state.turn) && updateSoon(id)),
    closed.store.changed.on(({ removed }) => removed && void forgetDeleted()),
  ];
  return () => {
    isStopped = true;
    clearTimeout(first);
    clearTimeout(timer);
    for (const unsubscribe of subscriptions) unsubscribe();
  };
}
