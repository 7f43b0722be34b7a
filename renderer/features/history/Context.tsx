// The conversation around a hit, with the button that resumes it.
import { useLayoutEffect, useRef, useState } from 'react';
import type { HistoryHit, HistoryMessage } from '../../../protocol/history';
import { termsOf } from '../../../protocol/search-terms';
import { spelledOut } from '../../../protocol/text';
import { Button } from '../../ui/Button';
import { Markdown } from '../../ui/Markdown';
import { useMachine } from '../machine/context';
import { useQuery } from '../machine/useQuery';
import styles from './History.module.css';
import { revealMatches } from './highlight';
import { resume } from './resume';

const AROUND = 6;
const MORE = 20;

function Message({ message, agent, isHit }: { message: HistoryMessage; agent: string; isHit: boolean }) {
  const { role, text, at } = message;
  const time = new Date(at).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });
  return (
    <article className={styles.message} aria-current={isHit || undefined}>
      <h3>
        {role === 'user' ? 'You' : agent} <span>{time}</span>
      </h3>
      {role === 'user' ? (
        <p className={styles.prompt} dir="auto">
          {spelledOut(text.trim())}
        </p>
      ) : (
        <Markdown text={text} />
      )}
    </article>
  );
}

export function Context({ hit, query }: { hit: HistoryHit; query: string }) {
  const machine = useMachine();
  const { pane_id, session, index, agent, title, project, closed } = hit;
  const [{ from, to }, setRange] = useState({ from: Math.max(0, index - AROUND), to: index + AROUND + 1 });
  const result = useQuery('history.context', { pane_id, session, from, to }, 0);
  const context = result && 'value' in result ? result.value : null;
  const scroller = useRef<HTMLElement>(null);

  const isLoaded = !!context;
  useLayoutEffect(() => {
    const message = scroller.current?.querySelector('[aria-current] > :last-child');
    return scroller.current && message ? revealMatches(scroller.current, message, termsOf(query)) : undefined;
  }, [isLoaded, query]);

  return (
    <div className={styles.context}>
      <div className={styles.about}>
        <h2 className="truncate" dir="auto">
          {title}
        </h2>
        <span className="truncate">
          {[project, `${session ? 'Terminal' : 'Chat'} ${pane_id}`, closed && 'closed'].filter(Boolean).join(' · ')}
        </span>
        <Button variant="primary" title="Enter, in the search field" onClick={() => resume(machine, hit)}>
          {context?.is_open ? 'Go to pane' : 'Resume'}
        </Button>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it. */}
      <section ref={scroller} className={styles.messages} aria-label="Conversation" tabIndex={0}>
        {result && 'problem' in result && <p role="alert">{result.problem}</p>}
        {context && from > 0 && (
          <Button onClick={() => setRange({ from: Math.max(0, from - MORE), to })}>Earlier messages</Button>
        )}
        {context?.messages
          .filter(({ text }) => text.trim())
          .map((message) => (
            <Message key={message.index} message={message} agent={agent} isHit={message.index === index} />
          ))}
        {context && to < context.count && (
          <Button onClick={() => setRange({ from, to: to + MORE })}>Later messages</Button>
        )}
      </section>
    </div>
  );
}
