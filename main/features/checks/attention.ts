// Tells the user about a check that needs them, with a notice in the inbox. A pane's status is about its agent, which has
// finished all the same, so that stays as it is.
import type { Check } from '../../../protocol/checks';
import type { Panes } from '../../panes/panes';
import type { Inbox } from '../questions/inbox';
import type { Checks } from './checks';
import type { Records } from './results';

const KEY_PREFIX = 'check:';

const cannotRun = ({ reason }: Check) => reason === 'unaccepted' || reason === 'fault';
const needsUser = (check: Check) => check.can_send || cannotRun(check);

interface Parts {
  checks: Checks;
  records: Records;
  panes: Panes;
  inbox: Inbox;
  isOpen(workspaceId: string): boolean;
}

export function keepNotices({ checks, records, panes, inbox, isOpen }: Parts): void {
  checks.reported.on(({ workspace: { id, path }, check, before }) => {
    // The card goes on saying why the check cannot run. A notice after every turn would add nothing.
    const isKnown = !check.can_send && before?.message === check.message;
    if (!needsUser(check) || isKnown) return;
    const pane = panes.find(records.of(id).pane_id ?? '') ?? panes.all().find((one) => one.workspaceId === id);
    const sender = { pane_id: pane?.id ?? null, agent: pane?.state.agent ?? null, cwd: path };
    inbox.notify(check.message, KEY_PREFIX + id, sender);
  });
  checks.changed.on(() => {
    for (const item of inbox.items) {
      if (item.state !== 'open' || !item.key?.startsWith(KEY_PREFIX)) continue;
      const id = item.key.slice(KEY_PREFIX.length);
      const check = checks.latest[id];
      const isUnread = !check && isOpen(id) && records.of(id).results.length > 0;
      if (!isUnread && !(check && needsUser(check))) inbox.resolve(item.id, item);
    }
  });
}
