// One file's lines, with the comments among them. Only the blocks near the screen are drawn.
import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, type RefObject, useCallback, useEffect, useId, useLayoutEffect, useReducer } from 'react';
import { type ChangeData, getChangeKey } from 'react-diff-view';
import type { UndoTarget } from '../../../protocol/undo';
import { languageOf } from '../../ui/grammars';
import { useKeys } from '../../ui/useKeys';
import { keepRendered } from '../../ui/virtual-range';
import { openInEditor } from '../editor/actions';
import { useMachine } from '../machine/context';
import { UndoButton, useUndoToggle } from '../undo/UndoButton';
import type { Block, LineRange } from './blocks';
import styles from './Diff.module.css';
import { DiffBlock } from './DiffBlock';
import { useShownFile } from './FileActions';
import { GapRow } from './GapRow';
import { lineOnDisk, numberOf, oldNumberOf, type ParsedPatch } from './patch';
import { useBlocks } from './useBlocks';
import { useCursor } from './useCursor';
import { useLineComments } from './useLineComments';

const LINE_HEIGHT = 20;
const GAP_HEIGHT = 28;
const SPOKEN = { insert: 'Added line', delete: 'Removed line', normal: 'Line' };

interface Props {
  scroller: RefObject<HTMLElement | null>;
  workspaceId: string;
  /** From the repository's root. */
  path: string;
  fullPath: string;
  turn: number | undefined;
  patch: ParsedPatch;
  isSplit: boolean;
  /** The file, if its changes can be undone. */
  undoable: UndoTarget | null;
  /** Whether its hunks can be undone one by one. */
  hasOwnHunks: boolean;
  /** Content to show above the first line. */
  children: ReactNode;
}

const keyOf = (block?: Block) => (block ? block.lines.slice(0, 1).map(getChangeKey).join() : 'top');
const heightOf = ({ rows, gap }: Block) => rows * LINE_HEIGHT + (gap ? GAP_HEIGHT : 0);

export function Lines(props: Props) {
  const { scroller, workspaceId, path, fullPath, turn, patch, isSplit, undoable, hasOwnHunks, children } = props;
  const machine = useMachine();
  const { lines } = patch;
  const { blocks, inBlocks, blockOf, drawn, partners, ...folding } = useBlocks(patch, isSplit);
  const comments = useLineComments({ workspaceId, path, turn, lines, focusDiff: () => scroller.current?.focus() });
  useLayoutEffect(() => folding.reveal(comments.commented), [comments.commented.join(), blockOf]);

  const onDisk = (index: number) => ({ workspace_id: workspaceId, path: fullPath, line: lineOnDisk(lines, index) });
  const open = (index: number) => openInEditor(machine, onDisk(index));
  const { head, span, events } = useCursor({ lines, drawn, choose: comments.editOn, open });
  const line = lines[head];
  useShownFile(onDisk(head));

  const toggleUndo = useUndoToggle(workspaceId);
  const [unfolds, countUnfold] = useReducer((count) => count + 1, 0);
  const removeAtCursor = () => comments.removeAt(span.last);
  useKeys({
    Delete: removeAtCursor,
    'Mod+Backspace': removeAtCursor,
    e: ({ shiftKey }) => {
      if (shiftKey) folding.toggleWhole();
      else folding.unfoldAround(head);
      countUnfold();
    },
    u: ({ repeat, shiftKey }) => {
      if (!undoable || repeat) return;
      const hunk = line && patch.hunks.find((one) => one.lines.includes(line));
      if (shiftKey || !hasOwnHunks) toggleUndo(undoable);
      else if (hunk) toggleUndo({ ...undoable, hunk: hunk.range });
    },
  });

  // The first item of the virtual list holds `children` and the comments that have no line.
  const itemOf = (index = -1) => (blockOf.get(index) ?? -1) + 1;
  const getItemKey = useCallback((index: number) => keyOf(blocks[index - 1]), [blocks]);
  const items = useVirtualizer({
    count: blocks.length + 1,
    getScrollElement: () => scroller.current,
    getItemKey,
    estimateSize: (index) => (index === 0 ? 0 : heightOf(blocks[index - 1] as Block)),
    rangeExtractor: keepRendered(itemOf(head), itemOf(comments.editedAt)),
  });

  const idPrefix = useId();
  const lineId = useCallback((one: ChangeData) => idPrefix + getChangeKey(one), [idPrefix]);
  const cursorId = line && lineId(line);
  const showCursor = (block: ScrollLogicalPosition) =>
    document.getElementById(cursorId ?? '')?.scrollIntoView({ block });
  useEffect(() => void showCursor('nearest'), [cursorId, isSplit]);
  useEffect(() => void (unfolds > 0 && showCursor('center')), [unfolds]);

  // The button that was pressed may go, and the keys must still work.
  function unfold(range: LineRange): void {
    folding.unfold(range);
    scroller.current?.focus();
  }

  function draw(block: Block, indexes: number[]): ReactNode {
    const hunk = undoable && hasOwnHunks && patch.hunks[block.hunk ?? -1]?.range;
    const isSelected = (_: ChangeData, at: number) =>
      (indexes[at] ?? -1) >= span.first && (indexes[at] ?? -1) <= span.last;
    return (
      <>
        {(block.gap || hunk) && (
          <GapRow gap={block.gap} unfold={unfold}>
            {hunk && <UndoButton workspaceId={workspaceId} target={{ ...undoable, hunk }} shortcut="U" />}
          </GapRow>
        )}
        {block.lines.length > 0 && (
          <DiffBlock
            lines={block.lines}
            partners={partners}
            language={languageOf(path)}
            viewType={isSplit ? 'split' : 'unified'}
            widgets={comments.widgets}
            selectedChanges={block.lines.filter(isSelected).map(getChangeKey)}
            generateAnchorID={lineId}
            {...events}
          />
        )}
      </>
    );
  }

  return (
    <div className={styles.lines} style={{ height: items.getTotalSize(), ...gutterFor(lines) }} data-selecting>
      {items.getVirtualItems().map(({ key, index, start }) => {
        const block = blocks[index - 1];
        return (
          <div key={key} ref={items.measureElement} data-index={index} className={styles.item} style={{ top: start }}>
            {block ? (
              draw(block, inBlocks[index - 1] ?? [])
            ) : (
              <>
                {children}
                {comments.widgets.unplaced}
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
  return { '--digits': Math.max(3, String(last ? Math.max(numberOf(last), oldNumberOf(last)) : 0).length) };
}
