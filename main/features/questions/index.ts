// Questions that wait for the user, and the inbox, which keeps them together with agents' notices.

import { CodemuxError } from '../../../protocol/errors';
import { DEFAULT_ASK_TIMEOUT_MS } from '../../../protocol/limits';
import type { InboxItem } from '../../../protocol/questions';
import { asDetail } from '../../../protocol/text';
import type { Pane } from '../../panes/pane';
import type { Panes } from '../../panes/panes';
import type { Questions } from '../../panes/questions/questions';
import type { ResolveTarget } from '../../panes/targets';
import type { HomePaths } from '../../system/home';
import type { Notices } from '../../system/notices';
import { refOf } from '../../system/processes';
import type { Handlers } from '../../system/rpc/connection';
import type { SettingsFile } from '../../system/settings/settings-file';
import type { Feature } from '../feature';
import { sendQuestionEvents } from './events';
import { Inbox, type Sender } from './inbox';

const senderOf = (pane: Pane | undefined, cwd: string | undefined): Sender => ({
  pane_id: pane?.id ?? null,
  agent: pane?.state.agent ?? null,
  cwd: cwd ?? pane?.cwd ?? null,
});

function tooLate({ id, kind, state, answer }: InboxItem): CodemuxError {
  if (kind === 'notice') return new CodemuxError('refused', `${id} is a notice; use codemux resolve`);
  if (state === 'open') return new CodemuxError('unavailable', `Codemux is quitting; answer ${id} once it is back`);
  const fate = { answered: `was already answered (${answer})`, expired: 'has expired' }[state as string];
  return new CodemuxError('refused', `${id} ${fate ?? `was ${state}`}, so this answer was not delivered`);
}

interface Dependencies {
  paths: HomePaths;
  notices: Notices;
  settings: SettingsFile;
  panes: Panes;
  questions: Questions;
  resolve: ResolveTarget;
}

export function start({
  paths,
  notices,
  settings,
  panes,
  questions,
  resolve,
}: Dependencies): Feature & { inbox: Inbox } {
  const inbox = new Inbox(paths.inbox, questions, notices);
  questions.saved.abandoned.on(({ id, state }) => {
    const pane = panes.all().find((one) => one.state.asks.some((ask) => ask.id === id));
    pane?.tell(`its question was ${state}`, { type: 'askClosed', id });
  });
  // The methods that list or close questions wait for this, so that a script sees no gap just after a restart.
  const returned = questions.saved.awaitAskers();

  const handlers: Partial<Handlers> = {
    'question.list': () => returned.then(() => questions.all()),
    'question.ask': async (request, connection) => {
      const { target, caller, cwd, key, timeout_ms, token, waited_ms, pid, ...asking } = request;
      const pane = target ? resolve({ target }) : panes.byCaller(caller);
      const sender = senderOf(pane, cwd);
      const asker = { ...sender, key: null, hides_dialog: false, no_dialog: true } as const;
      const { id, outcome } = questions.open(asking, asker, {
        ttlMs: timeout_ms ?? DEFAULT_ASK_TIMEOUT_MS,
        topic: key && JSON.stringify([pane?.id ?? cwd, key]),
        signal: connection.signal,
        waitedMs: waited_ms,
        ticket: token ? { token, step: 0, process: pid ? refOf(pid) : null } : undefined,
      });
      if (token) connection.onClose(() => questions.saved.forget(token));
      const text = asDetail(asking.text);
      pane?.tell('`codemux ask`', { type: 'askOpened', id, question: { text, subject: text } });
      const ended = await outcome;
      pane?.tell(`its question was ${ended.state}`, { type: 'askClosed', id });
      return { id, ...ended };
    },
    'question.answer': async ({ question_id, choices = [], text = null, by_agent }) => {
      if (questions.saved.isAwaited(question_id)) await returned;
      const { kind, user_only } = questions.find(question_id) ?? {};
      if ((kind === 'permission' || user_only) && by_agent && !settings.current.agents_may_answer) {
        throw new CodemuxError(
          'refused',
          `an agent may not answer ${user_only ? 'this' : 'a permission'} for the user; ask the user`,
        );
      }
      if (!questions.answer(question_id, { choices, text })) throw tooLate(inbox.get(question_id));
      return inbox.get(question_id);
    },
    'question.release': async ({ question_id }) => {
      if (questions.saved.isAwaited(question_id)) await returned;
      questions.cancel(question_id);
    },

    'inbox.list': ({ unresolved }) =>
      returned.then(() => inbox.items.filter(({ state }) => !unresolved || state === 'open')),
    'inbox.notify': ({ text, key = null, cwd, caller }) =>
      inbox.notify(text, key, senderOf(panes.byCaller(caller), cwd)),
    'inbox.resolve': ({ item_id, cwd, caller }) => inbox.resolve(item_id, senderOf(panes.byCaller(caller), cwd)),
    'inbox.clear': () => inbox.clear(),
  };

  return {
    handlers,
    window: {
      snapshot: () => ({ questions: questions.all(), open_notices: inbox.openNotices }),
      subscribe: (window) => [
        ...sendQuestionEvents(questions, window),
        inbox.changed.on(() => window.send({ event: 'inbox', data: { open_notices: inbox.openNotices } })),
      ],
    },
    stop: (options) => questions.shutDown(options),
    inbox,
  };
}
