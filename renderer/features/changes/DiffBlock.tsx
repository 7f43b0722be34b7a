import { useMemo } from 'react';
import { Diff, type DiffProps } from 'react-diff-view';
import syntax from '../../ui/syntax.module.css';
import { counted } from '../../ui/text';
import styles from './Diff.module.css';
import { highlight } from './highlight';
import type { Block } from './patch';

interface Props extends Omit<DiffProps, 'diffType' | 'hunks'> {
  block: Block;
  language: string;
}

export function DiffBlock({ block: { hunk, gap }, language, ...props }: Props) {
  const tokens = useMemo(() => highlight(hunk, language), [hunk, language]);
  return (
    <>
      {gap && (
        <p className={`${styles.gap} truncate`}>
          {counted(gap.lines, 'unchanged line')} <span>{gap.context}</span>
        </p>
      )}
      <Diff
        className={`${styles.table} ${syntax.colours}`}
        viewType="unified"
        diffType="modify"
        hunks={[hunk]}
        tokens={tokens}
        {...props}
      />
    </>
  );
}
