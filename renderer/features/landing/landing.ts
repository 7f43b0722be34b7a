// Begins a step of a landing: at once, or after a dialog if it needs a message, a warning or a decision.
import { createStore } from 'zustand';
import { messageOf } from '../../../protocol/errors';
import type { Landing, LandingAction, Step } from '../../../protocol/landing';
import type { Params } from '../../../protocol/methods';
import type { WorkspaceView } from '../../../protocol/view';
import { openDialog, reportFailure, showHint, useUi } from '../../ui/state';
import { showToast } from '../../ui/toasts';
import { type Machine, perMachine } from '../machine/machine';
import { showPane } from '../navigation/navigation';
import { closeWorkspace } from '../workspaces/closing';

/** A merge is always confirmed, because its button takes the place of the one that was just pressed. */
const WITH_DIALOG: Step[] = ['commit', 'merge', 'open_pull_request', 'merge_pull_request'];

export type StepOptions = Pick<Params<'landing.step'>, 'message' | 'include' | 'draft'>;

/** The button reads the state again whenever this number changes. */
export const revisionOf = perMachine((machine) => {
  machine.on('landing', () => readAgain(machine));
  machine.on('attached', () => readAgain(machine));
  return createStore(() => 0);
});

export function readAgain(machine: Machine): void {
  revisionOf(machine).setState((count) => count + 1, true);
}

/** The function that presses the button, for the workspace whose Changes page is open. */
export const buttonsOf = perMachine(() => new Map<string, () => void>());

export const actionsOf = ({ next, others }: Landing): LandingAction[] => (next ? [next, ...others] : others);

const openPage = (url: string) => window.open(url, '_blank', 'noopener,noreferrer');

const isOnShow = (machine: Machine, workspaceId: string) =>
  useUi.getState().page === 'changes' && machine.view.layout.active_workspace_id === workspaceId;

/** Resolves to whether the step was taken. */
export async function takeStep(machine: Machine, landing: Landing, action: LandingAction, options: StepOptions = {}) {
  const { workspace_id, shown } = landing;
  const { step, route } = action;
  try {
    const { done, notes, url, pane_id } = await machine.client.call('landing.step', {
      workspace_id,
      step,
      route,
      shown,
      ...options,
    });
    const text = done
      ? [`${done}.`, ...notes].join(' ')
      : 'The branch or its base has just changed, so nothing was done.';
    // A browser may block a page that opens long after the click, so the message has a button for it too.
    if (url) showToast(text, { label: 'Open', run: () => openPage(url) });
    else showHint(text);
    if (url && step === 'push') openPage(url);
    if (pane_id && isOnShow(machine, workspace_id)) showPane(machine, pane_id);
    return done !== null;
  } catch (error) {
    const message = messageOf(error);
    const now = await machine.client.call('landing.get', { workspace_id }).catch(() => null);
    // A step that was refused before it began leaves an earlier failure in place.
    const hasDetails = now?.failure?.message === message;
    // A slow hook may fail when the user is typing elsewhere, and a dialog would take the keys.
    if (now && hasDetails && isOnShow(machine, workspace_id) && !useUi.getState().dialog)
      openDialog(machine, { type: 'landing', landing: now });
    else if (machine.connection.isOpen) reportFailure(message);
    return false;
  }
}

const needsDialog = ({ step, blocker, warnings }: LandingAction) =>
  !!blocker || warnings.length > 0 || WITH_DIALOG.includes(step);

/** `shown` is what the button was drawn from. Other folders may have changed since, so the step is examined again. */
export async function beginStep(machine: Machine, workspace: WorkspaceView, shown: Landing, { label }: LandingAction) {
  const workspace_id = workspace.id;
  const landing = await machine.act('landing.get', { workspace_id });
  if (!landing || landing.running) return;
  const action = actionsOf(landing).find((one) => one.label === label);
  // A dialog shows the step as it is now.
  if (!action || (landing.shown !== shown.shown && !needsDialog(action))) {
    readAgain(machine);
    return showHint('The files or the branch have just changed. Look again first.');
  }
  const { step, route, blocker } = action;
  if (step === 'close' && !blocker) {
    return closeWorkspace(machine, workspace, {
      branch: landing.branch ?? '',
      close: async (unsaved) => {
        const { notes } = await machine.client.call('landing.step', {
          workspace_id,
          step,
          route,
          shown: landing.shown,
          unsaved,
        });
        if (notes.length > 0) reportFailure(notes.join(' '));
      },
    });
  }
  if (needsDialog(action)) openDialog(machine, { type: 'landing', landing, action });
  else await takeStep(machine, landing, action);
}
