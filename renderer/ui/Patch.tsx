import { memo } from 'react';
import { spelledOut } from '../../protocol/text';
import { Highlighted } from './Highlighted';
import styles from './Patch.module.css';
import { patchLines } from './patch-lines';

const MAX_COLOURED_LINES = 400;
const TAGS = { added: 'ins', removed: 'del', same: 'div', file: 'div', gap: 'div' } as const;

/** Shows a whole unified diff. `path` gives the language when the diff has no header. */
export const Patch = memo(function Patch({ text, path = '' }: { text: string; path?: string }) {
  const lines = patchLines(spelledOut(text));
  // The first hunk's `@@` line is dropped, since there is nothing above it to separate.
  if (/^@@[-+,\d ]*(@@)?$/.test(lines[0]?.text ?? '') && lines[0]?.kind === 'gap') lines.shift();
  return (
    <div className={styles.patch}>
      {lines.map((line, index) => {
        const Line = TAGS[line.kind];
        const isColoured = index < MAX_COLOURED_LINES && line.kind !== 'file' && line.kind !== 'gap';
        return (
          <Line key={index} className={styles.line} data-kind={line.kind}>
            {isColoured ? <Highlighted code={line.text} language={line.path ?? path} /> : line.text}
          </Line>
        );
      })}
    </div>
  );
});
