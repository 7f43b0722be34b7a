// What the user can do with a workspace's pull request, from a button, its menu or a key.
import type { Feedback } from '../../../protocol/pull-request-notices';
import { reportFailure, showHint } from '../../ui/state';
import { offerUndo } from '../../ui/toasts';
import type { MenuItem } from '../commands/ContextMenu';
import type { Commands } from '../commands/registry';
import { onWorkspace } from '../commands/targets';
import type { Machine } from '../machine/machine';
import { showPane } from '../navigation/navigation';

const NOT_WATCHED = 'Pull requests are off for this project. Turn them on with Show pull requests.';

export function openPullRequest(machine: Machine, id: string): void {
  const status = machine.view.pull_requests[id];
  if (status && 'url' in status) window.open(status.url, '_blank', 'noopener,noreferrer');
  else if (status?.problem) reportFailure(status.problem.message);
  else if (status?.state === 'unknown') showHint('GitHub has not answered about this workspace yet.');
  else showHint(status ? 'This branch has no pull request.' : NOT_WATCHED);
}

export async function toggleWatching(machine: Machine, workspace_id: string): Promise<void> {
  const watch = (enabled: boolean) => machine.act('pull_request.watch', { workspace_id, enabled });
  if (machine.view.pull_requests[workspace_id]) {
    if ((await watch(false)) === null) offerUndo('GitHub is no longer asked about this project', () => watch(true));
    return;
  }
  const found = await machine.act('pull_request.available', { workspace_id });
  if (found?.available) await watch(true);
  else if (found) showHint('This workspace has no remote on GitHub, or on a host that gh is signed in to.');
}

export async function refreshPullRequest(machine: Machine, workspace_id: string): Promise<void> {
  const status = await machine.act('pull_request.refresh', { workspace_id });
  if (status === null) showHint(NOT_WATCHED);
  else if (status?.problem) reportFailure(status.problem.message);
}

export async function sendFeedback(machine: Machine, workspace_id: string, feedback: Feedback): Promise<void> {
  const sent = await machine.act('pull_request.send', { workspace_id, feedback });
  if (sent) await showPane(machine, sent.pane_id);
}

export const pullRequestCommands = {
  'pull_request.open': onWorkspace((machine, { id }) => openPullRequest(machine, id)),
  'pull_request.watch': onWorkspace((machine, { id }) => toggleWatching(machine, id)),
  'pull_request.refresh': onWorkspace((machine, { id }) => refreshPullRequest(machine, id)),
  'pull_request.send_checks': onWorkspace((machine, { id }) => sendFeedback(machine, id, 'checks')),
  'pull_request.send_comments': onWorkspace((machine, { id }) => sendFeedback(machine, id, 'comments')),
} satisfies Commands;

export function pullRequestMenuOf(machine: Machine, id: string): MenuItem[] {
  const status = machine.view.pull_requests[id];
  if (!status || !('number' in status)) return [];
  const item = (command: keyof typeof pullRequestCommands, label: string, run: () => void) => ({ command, label, run });
  return [
    item('pull_request.open', `Open #${status.number} on GitHub`, () => openPullRequest(machine, id)),
    status.checks?.state === 'failed' &&
      item('pull_request.send_checks', 'Send CI log to agent', () => sendFeedback(machine, id, 'checks')),
    status.comments > 0 &&
      item('pull_request.send_comments', 'Send comments to agent', () => sendFeedback(machine, id, 'comments')),
  ].filter((one) => one !== false);
}
