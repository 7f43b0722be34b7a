import { type CSSProperties, type ReactNode, useEffect, useRef } from 'react';
import type { WorkspaceView } from '../../../protocol/view';
import { StatusMark } from '../../ui/status/StatusMark';
import { usePanes } from '../machine/context';
import { attemptName } from '../machine/names';
import { statusOf } from '../machine/selectors';
import styles from './Compare.module.css';
import { ChangesCell, CheckCell, CostCell, LastWordsCell, TimeCell } from './cells';

const ROWS: [string, (props: { attempt: WorkspaceView }) => ReactNode][] = [
  ['Last words', LastWordsCell],
  ['Changes', ChangesCell],
  ['Check', CheckCell],
  ['Time', TimeCell],
  ['Cost', CostCell],
];

interface Props {
  attempts: WorkspaceView[];
  activeId: string;
  choose(id: string): void;
}

/** A column for each attempt. A click anywhere in a column chooses it; the keyboard has the button in its heading. */
export function AttemptTable({ attempts, activeId, choose }: Props) {
  const column = ({ id }: WorkspaceView) => ({
    'data-attempt': id,
    'data-active': id === activeId,
    onClick: () => choose(id),
  });
  return (
    <div className={styles.scroller}>
      <table className={styles.table} aria-label="Attempts" style={{ '--attempts': attempts.length } as CSSProperties}>
        <thead>
          <tr>
            <td />
            {attempts.map((attempt, index) => (
              <th key={attempt.id} scope="col" {...column(attempt)}>
                <Heading attempt={attempt} number={index + 1} active={attempt.id === activeId} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {ROWS.map(([label, Cell]) => (
            <tr key={label}>
              <th scope="row">{label}</th>
              {attempts.map((attempt) => (
                <td key={attempt.id} {...column(attempt)}>
                  <Cell attempt={attempt} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Heading({ attempt, number, active }: { attempt: WorkspaceView; number: number; active: boolean }) {
  const status = statusOf(usePanes(attempt.tabs));
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (active) button.current?.parentElement?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [active]);
  return (
    <button ref={button} type="button" className={styles.heading} aria-pressed={active} title={attempt.git?.branch}>
      <kbd>{number}</kbd>
      <span className="truncate">{attemptName(attempt)}</span>
      {/* The tick of Done would read as a verdict on the attempt. */}
      {status.status !== 'review' && <StatusMark status={status} labelled />}
    </button>
  );
}
