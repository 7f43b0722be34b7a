// One file's lines, with the comments among them. Only the blocks near the screen are drawn.
import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, type RefObject, useEffect, useId, useMemo, useState } from 'react';
import { type ChangeData, getChangeKey } from 'react-diff-view';
import type { LineComment } from '../../../protocol/changes';
import { languageOf } from '../../ui/grammars';
import { useKeys } from '../../ui/useKeys';
import { keepRendered } from '../../ui/virtual-range';
import { openInEditor } from '../editor/actions';
import { useMachine } from '../machine/context';
import { findPlace, placeOf, renumbered } from './anchors';
import { Comment } from './Comment';
import { deleteWithUndo, finishEditing, putComment, renumberComment, useComments } from './comments';
import styles from './Diff.module.css';
import { DiffBlock } from './DiffBlock';
import { useShownFile } from './FileActions';
import { type Block, lineOnDisk, numberOf, type ParsedPatch } from './patch';
import { type Span, useCursor } from './useCursor';

const LINE_HEIGHT = 20;
const SPOKEN = { insert: 'Added line', delete: 'Removed line', normal: 'Line' };

interface Props {
  scroller: RefObject<HTMLElement | null>;
  workspaceId: string;
  /** From the repository's root. */
  path: string;
  fullPath: string;
  patch: ParsedPatch;
  /** Content to show above the first line. */
  children: ReactNode;
}

/** A page on plain HTTP has no `crypto.randomUUID`. */
const newCommentId = () => crypto.getRandomValues(new Uint32Array(4)).join('-');

export function Lines({ scroller, workspaceId, path, fullPath, patch: { lines, blocks }, children }: Props) {
  const machine = useMachine();
  const all = useComments(workspaceId);
  const comments = useMemo(
    () => all.filter((comment) => comment.path === path).map((comment) => ({ comment, at: findPlace(comment, lines) })),
    [all, path, lines],
  );
  useEffect(() => {
    for (const { comment, at } of comments) {
      const current = at === undefined ? comment : renumbered(comment, lines, at);
      if (current !== comment) renumberComment(machine, workspaceId, current);
    }
  }, [workspaceId, comments, lines]);
  const commentAt = (index: number) => comments.find(({ at }) => at === index)?.comment;

  const [editing, setEditing] = useState<string>();
  function edit(comment?: LineComment): void {
    finishEditing(machine, workspaceId);
    setEditing(comment?.id);
    if (comment) putComment(machine, workspaceId, comment);
    else scroller.current?.focus();
  }
  function remove(comment?: LineComment): void {
    if (comment) deleteWithUndo(machine, workspaceId, comment);
    scroller.current?.focus();
  }
  useEffect(() => () => finishEditing(machine, workspaceId), [workspaceId]);

  const onDisk = (index: number) => ({ workspace_id: workspaceId, path: fullPath, line: lineOnDisk(blocks, index) });
  const { head, span, events } = useCursor(
    lines,
    (chosen: Span) => edit(commentAt(chosen.last) ?? { id: newCommentId(), path, ...placeOf(lines, chosen), text: '' }),
    (index) => openInEditor(machine, onDisk(index)),
  );
  useShownFile(onDisk(head));
  const removeAtCursor = () => remove(commentAt(span.last));
  useKeys({ Delete: removeAtCursor, 'Mod+Backspace': removeAtCursor });

  const blockOf = (index = -1) => blocks.findLastIndex(({ start }) => start <= index);
  // The first item of the virtual list holds `children` and the comments that have no line.
  const items = useVirtualizer({
    count: blocks.length + 1,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => (blocks[index - 1]?.hunk.changes.length ?? 0) * LINE_HEIGHT,
    rangeExtractor: keepRendered(
      ...[head, comments.find(({ comment }) => comment.id === editing)?.at].map((index) => blockOf(index) + 1),
    ),
  });

  const idPrefix = useId();
  const lineId = useMemo(() => (line: ChangeData) => idPrefix + getChangeKey(line), [idPrefix]);
  const line = lines[head];
  const cursorId = line && lineId(line);
  useEffect(() => {
    if (cursorId) document.getElementById(cursorId)?.scrollIntoView({ block: 'nearest' });
  }, [cursorId]);

  const draw = ({ comment, at }: (typeof comments)[number]) => (
    <Comment
      key={comment.id}
      comment={comment}
      unplaced={at === undefined}
      editing={comment.id === editing}
      edit={edit}
      change={(text) => putComment(machine, workspaceId, { ...comment, text })}
      remove={() => remove(comment)}
    />
  );
  const widgets: Record<string, ReactNode[]> = {};
  for (const placed of comments) {
    const above = lines[placed.at ?? -1];
    const key = above ? getChangeKey(above) : 'unplaced';
    widgets[key] = [...(widgets[key] ?? []), draw(placed)];
  }
  const selectedIn = ({ start, hunk }: Block) =>
    hunk.changes.filter((_, offset) => start + offset >= span.first && start + offset <= span.last).map(getChangeKey);

  return (
    <div className={styles.lines} style={{ height: items.getTotalSize(), ...gutterFor(lines) }}>
      {items.getVirtualItems().map(({ key, index, start }) => {
        const block = blocks[index - 1];
        return (
          <div key={key} ref={items.measureElement} data-index={index} className={styles.item} style={{ top: start }}>
            {block ? (
              <DiffBlock
                block={block}
                language={languageOf(path)}
                widgets={widgets}
                selectedChanges={selectedIn(block)}
                generateAnchorID={lineId}
                {...events}
              />
            ) : (
              <>
                {children}
                {widgets.unplaced}
              </>
            )}
          </div>
        );
      })}
      <output className="spoken">{line && `${SPOKEN[line.type]} ${numberOf(line)}: ${line.content}`}</output>
    </div>
  );
}

/** Makes the gutter wide enough for the longest line number. */
function gutterFor(lines: ChangeData[]) {
  const last = lines.at(-1);
  const highest = last ? Math.max(numberOf(last), last.type === 'normal' ? last.oldLineNumber : 0) : 0;
  return { '--digits': Math.max(3, String(highest).length) };
}
