// The window's copy of the comments that the core keeps. Typing is saved as it goes, so there is no draft to lose.
import { createStore, useStore } from 'zustand';
import type { LineComment } from '../../../protocol/changes';
import { offerUndo } from '../../ui/toasts';
import { useMachine } from '../machine/context';
import { type Machine, perMachine } from '../machine/machine';
import { PendingEdits } from '../machine/pending-edits';
import { placeName } from './anchors';

const NONE: LineComment[] = [];

/** By workspace id. */
const storeOf = perMachine((machine) => {
  machine.on('comments', ({ workspace_id, comments }) => adopt(machine, workspace_id, comments));
  return createStore<Record<string, LineComment[]>>(() => ({}));
});

export const commentsOf = (machine: Machine, workspaceId: string): LineComment[] =>
  storeOf(machine).getState()[workspaceId] ?? NONE;

export const useComments = (workspaceId: string): LineComment[] =>
  useStore(storeOf(useMachine()), (all) => all[workspaceId] ?? NONE);

export const isWritten = ({ text }: LineComment): boolean => text.trim() !== '';

/** Unsaved edits, by comment id. The core removes a comment that is saved blank. */
const pendingOf = perMachine(
  (machine) =>
    new PendingEdits<LineComment & { workspace_id: string }>(machine, 'comments', {
      async save(_id, { workspace_id, ...comment }, base) {
        const { text } = await machine.client.call('comments.save', { workspace_id, comment, base });
        return { workspace_id, ...comment, text };
      },
      merged: (_id, { workspace_id, ...comment }) => show(machine, workspace_id, comment),
    }),
);

const withComment = (all: LineComment[], comment: LineComment): LineComment[] => {
  const index = all.findIndex(({ id }) => id === comment.id);
  return index < 0 ? [...all, comment] : all.with(index, comment);
};

function show(machine: Machine, workspaceId: string, comment: LineComment): void {
  storeOf(machine).setState({ [workspaceId]: withComment(commentsOf(machine, workspaceId), comment) });
}

/** Shows the core's comments, together with the edits that this window has not saved yet. */
function adopt(machine: Machine, workspaceId: string, stored: LineComment[]): void {
  const edited = pendingOf(machine)
    .entries()
    .flatMap(([, { workspace_id, ...comment }]) => (workspace_id === workspaceId ? comment : []));
  // A comment that has only just been opened has nothing to store yet.
  const blank = commentsOf(machine, workspaceId).filter((comment) => !isWritten(comment));
  storeOf(machine).setState({ [workspaceId]: [...edited.reduce(withComment, stored).filter(isWritten), ...blank] });
}

export async function loadComments(machine: Machine, workspace_id: string): Promise<void> {
  const stored = await machine.act('comments.list', { workspace_id });
  if (stored) adopt(machine, workspace_id, stored);
}

export function putComment(machine: Machine, workspace_id: string, comment: LineComment): void {
  const before = commentsOf(machine, workspace_id).find(({ id }) => id === comment.id)?.text ?? '';
  show(machine, workspace_id, comment);
  if (comment.text !== before) pendingOf(machine).record(comment.id, before, { workspace_id, ...comment });
}

/**
 * Updates a comment's line numbers in this window only. Another window may have sent the comment meanwhile, and saving
 * it would bring it back.
 */
export function renumberComment(machine: Machine, workspace_id: string, { id, from, to, turn }: LineComment): void {
  const all = commentsOf(machine, workspace_id).map((comment) =>
    comment.id === id ? { ...comment, from, to, turn } : comment,
  );
  storeOf(machine).setState({ [workspace_id]: all });
}

export function removeComments(machine: Machine, workspaceId: string, comments: LineComment[]): void {
  for (const comment of comments) putComment(machine, workspaceId, { ...comment, text: '' });
  pendingOf(machine).flush();
  const kept = commentsOf(machine, workspaceId).filter(({ id }) => !comments.some((comment) => comment.id === id));
  if (comments.length > 0) storeOf(machine).setState({ [workspaceId]: kept });
}

export function deleteWithUndo(machine: Machine, workspaceId: string, comment: LineComment): void {
  removeComments(machine, workspaceId, [comment]);
  if (isWritten(comment))
    offerUndo(`Deleted the comment on ${placeName(comment)}`, () => putComment(machine, workspaceId, comment));
}

/** Ends the editing of any comment: saves what was typed, and removes the comments that were left blank. */
export function finishEditing(machine: Machine, workspaceId: string): void {
  removeComments(
    machine,
    workspaceId,
    commentsOf(machine, workspaceId).filter((comment) => !isWritten(comment)),
  );
}
