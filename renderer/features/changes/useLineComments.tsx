// The comments of one file: where each belongs among its lines, and which one is being edited.

import { type ReactNode, useEffect, useMemo, useState } from 'react';
import { type ChangeData, getChangeKey } from 'react-diff-view';
import type { LineComment } from '../../../protocol/changes';
import { randomId } from '../../ui/random-id';
import { useMachine } from '../machine/context';
import { findPlace, placeOf, renumbered } from './anchors';
import { Comment } from './Comment';
import { deleteWithUndo, finishEditing, putComment, renumberComment, useComments } from './comments';
import type { Span } from './useCursor';

interface Options {
  workspaceId: string;
  path: string;
  /** Set when the lines are those of a turn, and not of the file as it is now. */
  turn: number | undefined;
  lines: ChangeData[];
  focusDiff(): void;
}

export function useLineComments({ workspaceId, path, turn, lines, focusDiff }: Options) {
  const machine = useMachine();
  const all = useComments(workspaceId);
  const placed = useMemo(
    () => all.filter((comment) => comment.path === path).map((comment) => ({ comment, at: findPlace(comment, lines) })),
    [all, path, lines],
  );
  const numberedHere = ({ comment, at }: (typeof placed)[number]) =>
    at === undefined ? comment : renumbered(comment, lines, at);
  // Only the file as it is now gives a comment new numbers. Those of a turn would be worse than the ones it has.
  useEffect(() => {
    for (const one of turn ? [] : placed) {
      const current = numberedHere(one);
      if (current !== one.comment) renumberComment(machine, workspaceId, current);
    }
  }, [workspaceId, placed, lines]);
  const commentAt = (index: number) => placed.find(({ at }) => at === index)?.comment;

  const [editing, setEditing] = useState<string>();
  function edit(comment?: LineComment): void {
    finishEditing(machine, workspaceId);
    setEditing(comment?.id);
    if (comment) putComment(machine, workspaceId, comment);
    else focusDiff();
  }
  function remove(comment?: LineComment): void {
    if (comment) deleteWithUndo(machine, workspaceId, comment);
    focusDiff();
  }
  useEffect(() => () => finishEditing(machine, workspaceId), [workspaceId]);

  /** By the key of the line above them, or `unplaced`. */
  const widgets: Record<string, ReactNode[]> = {};
  for (const one of placed) {
    const { comment, at = -1 } = one;
    const above = lines[at];
    const key = above ? getChangeKey(above) : 'unplaced';
    const widget = (
      <Comment
        key={comment.id}
        comment={numberedHere(one)}
        unplaced={!above}
        editing={comment.id === editing}
        edit={() => edit(comment)}
        done={() => edit()}
        change={(text) => putComment(machine, workspaceId, { ...comment, text })}
        remove={() => remove(comment)}
      />
    );
    widgets[key] = [...(widgets[key] ?? []), widget];
  }

  return {
    widgets,
    /** The index of each line that has a comment. */
    commented: placed.flatMap(({ at }) => at ?? []),
    editedAt: placed.find(({ comment }) => comment.id === editing)?.at,
    editOn: (span: Span) =>
      edit(commentAt(span.last) ?? { id: randomId(), path, turn, ...placeOf(lines, span), text: '' }),
    removeAt: (index: number) => remove(commentAt(index)),
  };
}
