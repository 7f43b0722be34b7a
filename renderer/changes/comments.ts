// The window's copy of the comments that the core keeps. Typing is saved as it goes, so there is no draft to lose.
import { create } from 'zustand';
import type { LineComment } from '../../protocol/changes';
import { act } from '../core/connection';

const SAVE_AFTER_MS = 400;
const NONE: LineComment[] = [];

const useStore = create<Record<string, LineComment[]>>(() => ({}));
/** By comment id, the saves that wait for a pause in the typing. */
const unsaved = new Map<string, () => void>();
let timer: number | undefined;

export const commentsOf = (workspaceId: string): LineComment[] => useStore.getState()[workspaceId] ?? NONE;
export const useComments = (workspaceId: string): LineComment[] => useStore((all) => all[workspaceId] ?? NONE);
export const isWritten = ({ text }: LineComment): boolean => text.trim() !== '';

function saveNow(): void {
  for (const save of unsaved.values()) save();
  unsaved.clear();
}
window.addEventListener('pagehide', saveNow);

export async function loadComments(workspace_id: string): Promise<void> {
  saveNow();
  const before = commentsOf(workspace_id);
  const stored = await act('comments.list', { workspace_id });
  if (!stored || commentsOf(workspace_id) !== before) return;
  // A comment that has only just been opened has nothing to store yet.
  const blank = before.filter((comment) => !isWritten(comment));
  useStore.setState({ [workspace_id]: [...stored, ...blank] });
}

export function putComment(workspace_id: string, comment: LineComment): void {
  const all = commentsOf(workspace_id);
  const index = all.findIndex(({ id }) => id === comment.id);
  useStore.setState({ [workspace_id]: index < 0 ? [...all, comment] : all.with(index, comment) });
  unsaved.set(comment.id, () =>
    isWritten(comment)
      ? act('comments.save', { workspace_id, comment })
      : act('comments.remove', { workspace_id, ids: [comment.id] }),
  );
  clearTimeout(timer);
  timer = window.setTimeout(saveNow, SAVE_AFTER_MS);
}

/** Not saved: another window may have sent the comment meanwhile, and saving would bring it back. */
export function renumberComment(workspace_id: string, { id, from, to }: LineComment): void {
  const all = commentsOf(workspace_id).map((comment) => (comment.id === id ? { ...comment, from, to } : comment));
  useStore.setState({ [workspace_id]: all });
}

export function removeComments(workspace_id: string, comments: LineComment[]): void {
  const ids = comments.map(({ id }) => id);
  if (ids.length === 0) return;
  for (const id of ids) unsaved.delete(id);
  useStore.setState({ [workspace_id]: commentsOf(workspace_id).filter(({ id }) => !ids.includes(id)) });
  act('comments.remove', { workspace_id, ids });
}

/** Ends the editing of any comment: what was typed is saved, and what was left blank goes. */
export function finishEditing(workspaceId: string): void {
  saveNow();
  removeComments(
    workspaceId,
    commentsOf(workspaceId).filter((comment) => !isWritten(comment)),
  );
}
