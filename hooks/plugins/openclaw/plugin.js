// Codemux for OpenClaw: see and prompt the agents in Codemux's panes from a chat. `codemux hooks install openclaw`
// wrote this folder, and `codemux hooks uninstall openclaw` removes it.
/** @import { Api, Route } from './types' */
import path from 'node:path';
import { Actions } from './actions.js';
import { reportApprovalChanges } from './approvals.js';
import { chatAt, sendTo } from './chats.js';
import { Codemux } from './codemux.js';
import { answer } from './command.js';
import { Outbox } from './outbox.js';
import { settingsFrom } from './settings.js';
import { Store } from './store.js';
import { TOOLS, toolFor } from './tools.js';
import { Watcher } from './watcher.js';

const SHARED = Symbol.for('codemux.openclaw');

/** OpenClaw loads a plugin several times in one process, and starts the service of just one copy. */
const host = /** @type {{ [SHARED]?: Watcher }} */ (globalThis);

/** @param {Api} api */
function register(api) {
  const { logger } = api;
  const settings = settingsFrom(api.pluginConfig);
  const codemux = new Codemux(settings);
  /** @param {Route} route */
  const actionsAt = (route) => new Actions(codemux, host[SHARED], chatAt(route));

  /** @type {Watcher | undefined} */
  let watcher;
  /** @type {AbortController | undefined} */
  let approvals;
  api.registerService({
    id: 'codemux',
    start({ stateDir }) {
      const store = new Store(path.join(stateDir, 'codemux'), logger);
      const outbox = new Outbox(store, (chat, text) => sendTo(api, settings, chat, text), {
        timeoutSeconds: settings.deliveryTimeoutSeconds,
        logger,
      });
      watcher = new Watcher(codemux, store, outbox);
      host[SHARED] = watcher;
      approvals = new AbortController();
      void reportApprovalChanges(api, settings, approvals.signal);
    },
    async stop() {
      approvals?.abort();
      if (host[SHARED] === watcher) delete host[SHARED];
      await watcher?.stop();
    },
  });

  api.registerCommand({
    name: 'codemux',
    description: 'See, prompt and answer the coding agents in Codemux',
    acceptsArgs: true,
    requireAuth: true,
    handler: async (context) => ({
      text: await answer(context, actionsAt({ ...context, threadId: context.messageThreadId })),
    }),
  });

  for (const [name, tool] of Object.entries(TOOLS)) {
    api.registerTool(
      ({ senderIsOwner, sessionKey, messageChannel, deliveryContext }) => {
        const route = { channel: messageChannel, sessionKey, ...deliveryContext };
        return senderIsOwner ? toolFor(name, tool, () => actionsAt(route)) : null;
      },
      { name },
    );
  }
}

export default { id: 'codemux', name: 'Codemux', description: 'Drive the coding agents in Codemux.', register };
