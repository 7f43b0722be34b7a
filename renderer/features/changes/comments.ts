// The window's copy of the comments that the core keeps. Typing is saved as it goes, so there is no draft to lose.
import { create } from 'zustand';
import type { LineComment } from '../../../protocol/changes';
import { offerUndo } from '../../ui/toasts';
import { act, core, onEvent } from '../machine/connection';
import { PendingEdits } from '../machine/pending-edits';
import { placeName } from './anchors';

const NONE: LineComment[] = [];

const useStore = create<Record<string, LineComment[]>>(() => ({}));

export const commentsOf = (workspaceId: string): LineComment[] => useStore.getState()[workspaceId] ?? NONE;
export const useComments = (workspaceId: string): LineComment[] => useStore((all) => all[workspaceId] ?? NONE);
export const isWritten = ({ text }: LineComment): boolean => text.trim() !== '';

/** By comment id. The core removes a comment that is saved blank. */
const pending = new PendingEdits<LineComment & { workspace_id: string }>('comments', {
  async save(_id, { workspace_id, ...comment }, base) {
    const { text } = await core.call('comments.save', { workspace_id, comment, base });
    return { workspace_id, ...comment, text };
  },
  merged: (_id, { workspace_id, ...comment }) => show(workspace_id, comment),
});

const withComment = (all: LineComment[], comment: LineComment): LineComment[] => {
  const index = all.findIndex(({ id }) => id === comment.id);
  return index < 0 ? [...all, comment] : all.with(index, comment);
};

function show(workspaceId: string, comment: LineComment): void {
  useStore.setState({ [workspaceId]: withComment(commentsOf(workspaceId), comment) });
}

/** The core's comments, with what this window has changed and not yet saved. */
function adopt(workspaceId: string, stored: LineComment[]): void {
  const edited = pending
    .entries()
    .flatMap(([, { workspace_id, ...comment }]) => (workspace_id === workspaceId ? comment : []));
  // A comment that has only just been opened has nothing to store yet.
  const blank = commentsOf(workspaceId).filter((comment) => !isWritten(comment));
  useStore.setState({ [workspaceId]: [...edited.reduce(withComment, stored).filter(isWritten), ...blank] });
}
onEvent('comments', ({ workspace_id, comments }) => adopt(workspace_id, comments));

export async function loadComments(workspace_id: string): Promise<void> {
  const stored = await act('comments.list', { workspace_id });
  if (stored) adopt(workspace_id, stored);
}

export function putComment(workspace_id: string, comment: LineComment): void {
  const before = commentsOf(workspace_id).find(({ id }) => id === comment.id)?.text ?? '';
  show(workspace_id, comment);
  if (comment.text !== before) pending.record(comment.id, before, { workspace_id, ...comment });
}

/** Not saved: another window may have sent the comment meanwhile, and saving would bring it back. */
export function renumberComment(workspace_id: string, { id, from, to }: LineComment): void {
  const all = commentsOf(workspace_id).map((comment) => (comment.id === id ? { ...comment, from, to } : comment));
  useStore.setState({ [workspace_id]: all });
}

export function removeComments(workspaceId: string, comments: LineComment[]): void {
  for (const comment of comments) putComment(workspaceId, { ...comment, text: '' });
  pending.flush();
  const kept = commentsOf(workspaceId).filter(({ id }) => !comments.some((comment) => comment.id === id));
  if (comments.length > 0) useStore.setState({ [workspaceId]: kept });
}

export function deleteWithUndo(workspaceId: string, comment: LineComment): void {
  removeComments(workspaceId, [comment]);
  if (isWritten(comment))
    offerUndo(`Deleted the comment on ${placeName(comment)}`, () => putComment(workspaceId, comment));
}

/** Ends the editing of any comment: what was typed is saved, and what was left blank goes. */
export function finishEditing(workspaceId: string): void {
  removeComments(
    workspaceId,
    commentsOf(workspaceId).filter((comment) => !isWritten(comment)),
  );
}
