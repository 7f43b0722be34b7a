import { useMemo } from 'react';
import { type ChangeData, Diff, type DiffProps } from 'react-diff-view';
import syntax from '../../ui/syntax.module.css';
import styles from './Diff.module.css';
import { asHunk, highlight } from './highlight';

interface Props extends Omit<DiffProps, 'diffType' | 'hunks'> {
  lines: ChangeData[];
  partners: Map<ChangeData, ChangeData>;
  language: string;
}

export function DiffBlock({ lines, partners, language, ...props }: Props) {
  const tokens = useMemo(() => highlight(lines, language, partners), [lines, language, partners]);
  return (
    <Diff
      className={`${styles.table} ${syntax.colours}`}
      diffType="modify"
      hunks={[asHunk(lines)]}
      tokens={tokens}
      {...props}
    />
  );
}
