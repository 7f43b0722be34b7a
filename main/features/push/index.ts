// Sends push notifications, through ntfy or a webhook, while the user is away. Nothing runs until an address is set.

import type { Panes } from '../../panes/panes';
import { newId } from '../../system/ids';
import type { Notices } from '../../system/notices';
import type { Handlers } from '../../system/rpc/connection';
import type { SettingsFile } from '../../system/settings/settings-file';
import type { LayoutStore } from '../../workspaces/layout-store';
import type { Presence } from '../attention/presence';
import type { Feature } from '../feature';
import type { Inbox } from '../questions/inbox';
import type { Remote } from '../remote/remote';
import { type Condition, currentConditions } from './conditions';
import { Schedule } from './schedule';
import { sendPush } from './send';

interface Dependencies {
  settings: SettingsFile;
  notices: Notices;
  layout: LayoutStore;
  panes: Panes;
  inbox: Inbox;
  presence: Presence;
  remote: Remote;
}

export function start(deps: Dependencies): Feature {
  const { settings, notices, panes, layout, inbox, presence, remote } = deps;
  let schedule: Schedule | null = null;
  let address = '';
  /**
   * The text of the error notice. It is shown once, and not again until a push has arrived or the address has changed.
   */
  let errorNotice: string | null = null;

  const send = (condition: Condition) => sendPush(condition, settings.current, remote.publicUrl);

  function report(failure: string | null): void {
    if (failure) {
      if (errorNotice) return;
      errorNotice = `A push was not delivered: ${failure}. Send a test from the settings.`;
      notices.add('error', errorNotice);
    } else if (errorNotice) {
      notices.dismiss(({ text }) => text === errorNotice);
      errorNotice = null;
    }
  }

  function applyAddress(isAtStartUp = false): void {
    if (settings.current.push_url === address) return;
    address = settings.current.push_url;
    report(null);
    schedule?.close();
    const conditions = () => currentConditions(deps);
    const waitMs = () => settings.current.push_after_seconds * 1000;
    schedule = address ? new Schedule({ presence, conditions, waitMs, send, report, isAtStartUp }) : null;
  }

  const review = () => schedule?.reviewSoon();
  const subscriptions = [
    settings.changed.on(() => applyAddress()),
    ...[panes.updated, layout.changed, inbox.changed, presence.changed].map((source) => source.on(review)),
  ];
  applyAddress(true);
  review();

  const handlers: Partial<Handlers> = {
    'push.test': async () => {
      const contents = { agent: null, title: null, text: null };
      await send({ id: newId('t'), kind: 'test', since: Date.now(), pane_id: null, silenced: false, contents });
      report(null);
    },
  };

  function stop(): void {
    for (const unsubscribe of subscriptions) unsubscribe();
    schedule?.close();
  }
  return { handlers, stop };
}
