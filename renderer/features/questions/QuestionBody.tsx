import { lazy, Suspense } from 'react';
import type { Asking } from '../../../protocol/questions';
import { Patch } from '../../ui/Patch';
import styles from './QuestionBody.module.css';

const Plan = lazy(() => import('./Plan'));

/**
 * The full command, diff or plan of a question, wrapped and never cut. The caller provides the frame and the scrolling.
 */
export function QuestionBody({ body: { format, text } }: { body: NonNullable<Asking['body']> }) {
  if (format === 'diff') return <Patch text={text} />;
  const plain = <pre className={format === 'command' ? styles.command : styles.text}>{text}</pre>;
  if (format !== 'markdown') return plain;
  return (
    <Suspense fallback={plain}>
      <Plan text={text} />
    </Suspense>
  );
}
