// Shows a Markdown plan that is to be approved. Rendering hides link addresses, definitions and a table's extra cells,
// so the lines that have those are also shown as written.
import { useLayoutEffect, useRef, useState } from 'react';
import { Button } from '../../ui/Button';
import { Markdown } from '../../ui/Markdown';
import { leftOut } from './left-out';
import styles from './QuestionBody.module.css';

export default function Plan({ text }: { text: string }) {
  const drawn = useRef<HTMLDivElement>(null);
  const [missing, setMissing] = useState<string[]>([]);
  const [asWritten, setAsWritten] = useState(false);
  useLayoutEffect(() => {
    const { textContent = '', scrollWidth = 0, clientWidth = 0 } = drawn.current ?? {};
    setMissing(leftOut(text, textContent ?? ''));
    // A table of many columns, or a deeply nested list, would be cut off at the side.
    if (scrollWidth > clientWidth + 1) setAsWritten(true);
  }, [text]);
  return (
    <div className={styles.plan}>
      <Button variant="quiet" className={styles.toggle} onClick={() => setAsWritten(!asWritten)}>
        {asWritten ? 'Show formatted' : 'Show as written'}
      </Button>
      {asWritten && <pre className={styles.source}>{text}</pre>}
      <div ref={drawn} hidden={asWritten}>
        <Markdown text={text} />
      </div>
      {missing.length > 0 && !asWritten && (
        <div className={styles.missing} data-testid="left-out">
          <p>These lines say more than their formatting shows:</p>
          <pre className={styles.source}>{missing.join('\n')}</pre>
        </div>
      )}
    </div>
  );
}
