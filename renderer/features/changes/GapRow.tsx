// The row above a hunk: the unchanged lines that are folded there, with the buttons that show them.
import { ArrowDownFromLine, ArrowUpFromLine, UnfoldVertical } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../../ui/Button';
import { counted } from '../../ui/text';
import { type Gap, type LineRange, stepsIn, UNFOLD_STEP } from './blocks';
import styles from './Diff.module.css';

interface Props {
  gap: Gap | null;
  unfold(range: LineRange): void;
  /** The hunk's own buttons. */
  children: ReactNode;
}

export function GapRow({ gap, unfold, children }: Props) {
  return (
    <div className={styles.gap}>
      {gap && <Unfolder gap={gap} unfold={unfold} />}
      <span className={`${styles.heading} truncate`}>{gap?.heading}</span>
      {children}
    </div>
  );
}

function Unfolder({ gap: { lines, range, place }, unfold }: { gap: Gap; unfold(range: LineRange): void }) {
  const label = counted(lines, 'unchanged line');
  if (!range) return <span className={styles.folded}>{label}</span>;
  const { first, last } = stepsIn(range);
  const hasSteps = lines > UNFOLD_STEP;
  return (
    <>
      <button type="button" className={styles.folded} title="Show them all" onClick={() => unfold(range)}>
        <UnfoldVertical />
        {label}
      </button>
      {hasSteps && place !== 'start' && (
        <IconButton icon={ArrowDownFromLine} label={`Show the first ${UNFOLD_STEP}`} onClick={() => unfold(first)} />
      )}
      {hasSteps && place !== 'end' && (
        <IconButton icon={ArrowUpFromLine} label={`Show the last ${UNFOLD_STEP}`} onClick={() => unfold(last)} />
      )}
    </>
  );
}
