// Indexes the prompts and replies of every pane, searches them, and resumes what is found.
import type { AnyPane } from '../../panes/kinds';
import type { ResolveTarget } from '../../panes/targets';
import { Queue } from '../../system/queue';
import type { Handlers } from '../../system/rpc/connection';
import { activatePane } from '../../workspaces/layout';
import type { WindowSessions } from '../../workspaces/window-sessions';
import type { Feature } from '../feature';
import { Catalog, type CatalogParts } from './catalog';
import { lastReply } from './last-reply';
import { paneWith, type ResumeParts, resume } from './resume';
import { search } from './search';
import { updateInBackground } from './updates';

interface Dependencies extends CatalogParts, ResumeParts {
  sessions: WindowSessions;
  resolve: ResolveTarget;
}

export type LastReply = (pane: AnyPane) => Promise<{ text: string; at: number }>;

export function start(dependencies: Dependencies): Feature & { lastReply: LastReply } {
  const { panes, sessions, resolve } = dependencies;
  const catalog = new Catalog(dependencies);
  /** A second click on Resume must find the session that the first has started. */
  const resumes = new Queue();
  const replyOf: LastReply = (pane) => lastReply(pane, catalog);

  const handlers: Partial<Handlers> = {
    'history.search': (request, connection) => search(catalog.all(), request, connection.signal),
    'history.context': async ({ pane_id, session, from, to }) => {
      const conversation = catalog.get(pane_id, session);
      await conversation.update();
      const messages = await conversation.withIndex(() => conversation.index.slice(from, to));
      return {
        messages: messages.map(({ role, text, at }, step) => ({
          ...{ index: from + step, text, at },
          role: role === 'user' ? role : 'assistant',
        })),
        count: conversation.index.header?.count ?? 0,
        is_open: !!paneWith(catalog.continuationOf(conversation), panes),
      };
    },
    'history.resume': ({ pane_id, session, activate }, window) =>
      resumes.run(async () => {
        const layout = sessions.layoutOf(window);
        const conversation = catalog.continuationOf(catalog.get(pane_id, session));
        const resumed = await resume(conversation, layout, { ...dependencies, catalog });
        if (activate) layout.changeEvenIfUnsaved((draft) => activatePane(draft, resumed.pane_id));
        return resumed;
      }),
    'pane.reply': async (request) => {
      const pane = resolve(request);
      return { pane_id: pane.id, ...(await replyOf(pane)) };
    },
  };

  return { handlers, lastReply: replyOf, stop: updateInBackground(catalog, dependencies) };
}
