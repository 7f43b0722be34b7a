// A workspace's turns, newest first, below the list of files.
import { useVirtualizer } from '@tanstack/react-virtual';
import { type KeyboardEvent, useEffect, useId, useRef } from 'react';
import { asTitle } from '../../../protocol/text';
import type { TurnListing } from '../../../protocol/turns';
import { ChangedLines } from '../../ui/Git';
import { Elapsed } from '../../ui/status/Elapsed';
import { counted } from '../../ui/text';
import { useKeys } from '../../ui/useKeys';
import { keepRendered } from '../../ui/virtual-range';
import { UndoneTag } from '../undo/UndoButton';
import files from './Files.module.css';
import styles from './Turns.module.css';
import { marksOf, promptOf } from './turn-marks';

const ROW_HEIGHT = 44;

interface Props {
  workspaceId: string;
  /** Oldest first. */
  turns: TurnListing[];
  chosen: number | undefined;
  /** Without a turn, it returns to the view that was shown before. */
  choose(turn?: number): void;
}

export function TurnList({ workspaceId, turns: oldestFirst, chosen, choose }: Props) {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const turns = oldestFirst.toReversed();
  const index = turns.findIndex(({ turn }) => turn === chosen);
  const rows = useVirtualizer({
    count: turns.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 5,
    rangeExtractor: keepRendered(index),
  });
  useEffect(() => rows.scrollToIndex(Math.max(0, index)), [rows, index]);

  const earlier = () => choose(turns[index + 1]?.turn ?? chosen);
  const later = () => choose(turns[index - 1]?.turn);
  useKeys({ ',': earlier, '.': later });
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'ArrowDown') earlier();
    else if (event.key === 'ArrowUp') later();
    else return;
    event.preventDefault();
  }

  return (
    <div className={styles.turns}>
      <div className={styles.title}>
        <h2 id={id}>Turns</h2>
        <kbd aria-hidden title="Earlier turn">
          ,
        </kbd>
        <kbd aria-hidden title="Later turn">
          .
        </kbd>
      </div>
      <div
        ref={scroller}
        className={`${files.list} ${styles.list}`}
        role="listbox"
        tabIndex={0}
        aria-labelledby={id}
        aria-activedescendant={index < 0 ? undefined : `${id}-${index}`}
        onKeyDown={onKeyDown}
      >
        <div className={files.rows} style={{ height: rows.getTotalSize() }}>
          {rows.getVirtualItems().map((row) => {
            const turn = turns[row.index] as TurnListing;
            return (
              // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the list has the focus and the keys.
              <div
                key={turn.turn}
                id={`${id}-${row.index}`}
                className={`${files.row} ${styles.row}`}
                style={{ top: row.start, height: ROW_HEIGHT }}
                role="option"
                aria-selected={row.index === index}
                aria-posinset={row.index + 1}
                aria-setsize={turns.length}
                onClick={() => choose(turn.turn)}
              >
                <TurnRow workspaceId={workspaceId} turn={turn} />
              </div>
            );
          })}
        </div>
      </div>
    </div>
  );
}

function TurnRow({ workspaceId, turn }: { workspaceId: string; turn: TurnListing }) {
  const prompt = asTitle(promptOf(turn));
  return (
    <>
      <span className={styles.number}>{turn.turn}</span>
      <span className={styles.line}>
        <bdi className={`${styles.prompt} truncate`} title={prompt}>
          {prompt}
        </bdi>
        {marksOf(turn).map(({ icon: Icon, label }) => (
          <span key={label} className={styles.mark} role="img" aria-label={label} title={label}>
            <Icon />
          </span>
        ))}
        <UndoneTag workspaceId={workspaceId} turn={turn} />
      </span>
      <span className={`${styles.line} ${styles.facts}`}>
        <span className="truncate">
          {turn.agent} ·{' '}
          {turn.ended_at === null ? (
            'working'
          ) : (
            <>
              <Elapsed since={turn.ended_at} /> ago
            </>
          )}
          {turn.ended_at !== null &&
            !turn.problem &&
            ` · ${turn.files > 0 ? counted(turn.files, 'file') : 'no changes'}`}
        </span>
        <ChangedLines git={turn} />
      </span>
    </>
  );
}
