import { useEffect, useState } from 'react';
import { MAX_TAIL_LINES } from '../../../protocol/device';
import { messageOf } from '../../../protocol/errors';
import type { Status } from '../../../protocol/status';
import { spelledOut } from '../../../protocol/text';
import styles from './AgentScreen.module.css';
import { core } from './connection';
import { usePhone } from './state';

const WORKING_MS = 1500;
const SETTLED_MS = 4000;

const fetchTail = (paneId: string): Promise<{ text: string }> =>
  usePhone.getState().credentials?.access === 'full'
    ? core.call('pane.text', { target: paneId, lines: MAX_TAIL_LINES, compact: true })
    : core.call('phone.tail', { pane_id: paneId });

/** A pane's last lines, polled for as long as they are on screen. */
export function Tail({ paneId, status }: { paneId: string; status: Status }) {
  const [text, setText] = useState('');
  useEffect(() => {
    let timer: number | undefined;
    let shown = true;
    async function read() {
      const latest = await fetchTail(paneId).then(
        ({ text }) => spelledOut(text),
        (error) => `Its lines cannot be read: ${messageOf(error)}`,
      );
      if (!shown) return;
      setText(latest);
      timer = window.setTimeout(read, status === 'working' ? WORKING_MS : SETTLED_MS);
    }
    read();
    return () => {
      shown = false;
      clearTimeout(timer);
    };
  }, [paneId, status]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it.
    <section className={styles.tail} aria-label="Last lines" tabIndex={0}>
      <pre>{text}</pre>
    </section>
  );
}
