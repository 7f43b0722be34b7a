// What follows a failed turn: a usage limit's reset time, "Continue at reset", and Retry.
import { CodemuxError } from '../../../protocol/errors';
import { entryOf } from '../../panes/bus-entry';
import type { AnyPane } from '../../panes/kinds';
import type { Panes } from '../../panes/panes';
import type { ResolveTarget } from '../../panes/targets';
import { holdsFailedSession, shownLimit } from '../../status/limit';
import type { Handlers } from '../../system/rpc/connection';
import type { Feature } from '../feature';
import type { Inbox } from '../questions/inbox';
import { retry, sendContinue } from './prompts';
import { Resets } from './resets';
import { Transcripts } from './transcripts';

interface Dependencies {
  panes: Panes;
  inbox: Inbox;
  resolve: ResolveTarget;
}

function choose(pane: AnyPane): void {
  const limit = shownLimit(pane.state);
  if (!limit) throw new CodemuxError('refused', `${pane.id} is not at a usage limit`);
  if (limit.resets_at === null) {
    throw new CodemuxError('refused', `the agent in ${pane.id} has not said when its limit resets; retry later`);
  }
  if (pane.kind === 'terminal' && !holdsFailedSession(pane.state)) {
    throw new CodemuxError('agent_not_running', `the session that hit the limit no longer runs in ${pane.id}`);
  }
  if (limit.continued_by === 'codemux') return;
  pane.tell('you chose to continue at the reset', { type: 'continuationSet', continuation: 'chosen' });
}

function cancel(pane: AnyPane): void {
  if (!pane.state.result?.limit?.continuation) return;
  pane.tell('you cancelled continuing at the reset', { type: 'continuationSet', continuation: null });
}

export function start({ panes, inbox, resolve }: Dependencies): Feature {
  const stopping = new AbortController();
  const transcripts = new Transcripts();
  const resets = new Resets({
    send: (pane) => sendContinue(pane, stopping.signal),
    report(pane, why) {
      const text = `Codemux could not continue at the reset: ${why}`;
      pane.setNote(text);
      inbox.notify(text, 'continue-at-reset', { pane_id: pane.id, agent: pane.state.agent, cwd: pane.cwd });
    },
  });
  const follow = (pane: AnyPane) => {
    transcripts.follow(pane);
    resets.follow(pane);
  };
  panes.all().forEach(follow);
  // A pane that is reopened days later must not start to work by itself.
  const subscriptions = [panes.updated.on(follow), panes.aboutToClose.on(cancel)];

  const handlers: Partial<Handlers> = {
    'pane.retry': (request, { signal }) => retry(resolve(request), signal),
    'pane.continue_at_reset': (request) => {
      const pane = resolve(request);
      if (request.cancel) cancel(pane);
      else choose(pane);
      return entryOf(pane);
    },
  };

  return {
    handlers,
    stop() {
      for (const unsubscribe of subscriptions) unsubscribe();
      stopping.abort();
      transcripts.close();
      resets.close();
    },
  };
}
