// Pushes to an absent user, through ntfy or a webhook. Without an address, nothing here runs.

import type { Services } from '../../app/services';
import { newId } from '../../system/ids';
import type { Handlers } from '../../system/rpc/connection';
import { type Condition, standingConditions } from './conditions';
import { Schedule } from './schedule';
import { sendPush } from './send';

export function startPush(services: Services) {
  const { settings, notices, panes, layout, ledger, presence, remote } = services;
  let schedule: Schedule | null = null;
  let address = '';
  /** Shown once, and not again until a push has arrived or the address has changed. */
  let complaint: string | null = null;

  const send = (condition: Condition) => sendPush(condition, settings.current, remote.publicUrl);

  function report(failure: string | null): void {
    if (failure) {
      if (complaint) return;
      complaint = `A push was not delivered: ${failure}. Send a test from the settings.`;
      notices.add('error', complaint);
    } else if (complaint) {
      notices.dismiss(({ text }) => text === complaint);
      complaint = null;
    }
  }

  function followAddress(): void {
    if (settings.current.push_url === address) return;
    address = settings.current.push_url;
    report(null);
    schedule?.close();
    const standing = () => standingConditions(services);
    const waitMs = () => settings.current.push_after_seconds * 1000;
    schedule = address ? new Schedule({ presence, standing, waitMs, send, report }) : null;
  }

  const review = () => schedule?.reviewSoon();
  const subscriptions = [
    settings.changed.on(followAddress),
    ...[panes.stirred, layout.changed, ledger.changed, presence.changed].map((source) => source.on(review)),
  ];
  followAddress();

  const handlers = {
    'push.test': async () => {
      const contents = { agent: null, title: null, text: null };
      await send({ id: newId('t'), kind: 'test', since: Date.now(), pane_id: null, silenced: false, contents });
      report(null);
    },
  } satisfies Partial<Handlers>;

  function close(): void {
    for (const unsubscribe of subscriptions) unsubscribe();
    schedule?.close();
  }
  return { handlers, close };
}
