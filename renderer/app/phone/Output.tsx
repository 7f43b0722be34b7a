// What an agent's screen shows: its last reply once it has one, and its pane's last lines while those say more.
import { lazy, Suspense, useEffect, useState } from 'react';
import type { PhoneAgent } from '../../../protocol/remote';
import type { Status } from '../../../protocol/status';
import styles from './AgentScreen.module.css';
import { core } from './connection';
import { Tail } from './Tail';

const Markdown = lazy(async () => ({ default: (await import('../../ui/Markdown')).Markdown }));

/** In these statuses the last reply is that of an earlier turn, or does not say what is wrong. */
const SHOWS_LINES: Status[] = ['working', 'permission', 'error', 'unknown'];

/** Undefined until it is known, and null if there is none. It is fetched again at each change of status. */
function useReply(paneId: string, { status, since }: PhoneAgent['status']): string | null | undefined {
  const [reply, setReply] = useState<{ text: string | null; status: Status }>();
  useEffect(() => {
    let isWanted = true;
    core
      .call('phone.reply', { pane_id: paneId })
      .catch(() => ({ text: null }))
      .then(({ text }) => isWanted && setReply({ text, status }));
    return () => {
      isWanted = false;
    };
  }, [paneId, status, since]);
  const isOutdated = reply && SHOWS_LINES.includes(reply.status) && !SHOWS_LINES.includes(status);
  return isOutdated ? undefined : reply?.text;
}

export function Output({ paneId, status }: { paneId: string; status: PhoneAgent['status'] }) {
  const reply = useReply(paneId, status);
  const prefersLines = SHOWS_LINES.includes(status.status);
  const [chosen, setChosen] = useState<{ lines: boolean; at: Status }>();
  const showsLines = reply === null || (chosen?.at === status.status ? chosen.lines : prefersLines);
  return (
    <>
      {showsLines ? (
        <Tail paneId={paneId} status={status.status} />
      ) : (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it.
        <section className={styles.reply} aria-label="Last reply" tabIndex={0}>
          <Suspense>{reply && <Markdown text={reply} />}</Suspense>
        </section>
      )}
      {reply && (
        <button
          type="button"
          className={styles.switch}
          onClick={() => setChosen({ lines: !showsLines, at: status.status })}
        >
          {showsLines ? 'Show the last reply' : 'Show the last lines'}
        </button>
      )}
    </>
  );
}
