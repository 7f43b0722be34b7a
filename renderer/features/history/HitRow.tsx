import { Fragment, useEffect, useRef } from 'react';
import type { HistoryHit } from '../../../protocol/history';
import { matchesIn } from '../../../protocol/search-terms';
import { Avatar } from '../../ui/Avatar';
import { shownTime } from '../machine/names';
import styles from './History.module.css';
import { keyOf } from './state';

function Marked({ text, terms }: { text: string; terms: string[] }) {
  const matches = matchesIn(text, terms);
  return (
    <>
      {matches.map(([start, end], index) => (
        <Fragment key={start}>
          {text.slice(matches[index - 1]?.[1] ?? 0, start)}
          <mark>{text.slice(start, end)}</mark>
        </Fragment>
      ))}
      {text.slice(matches.at(-1)?.[1] ?? 0)}
    </>
  );
}

interface Props {
  hit: HistoryHit;
  terms: string[];
  isChosen: boolean;
  onChoose(): void;
}

export function HitRow({ hit, terms, isChosen, onChoose }: Props) {
  const { role, agent, project, closed, text, at } = hit;
  const row = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (isChosen) row.current?.scrollIntoView({ block: 'nearest' });
  }, [isChosen]);
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the search field has the keys.
    <div
      ref={row}
      id={keyOf(hit)}
      className={styles.hit}
      role="option"
      tabIndex={-1}
      aria-selected={isChosen}
      onClick={onChoose}
    >
      <Avatar project={project} />
      <span className="truncate">
        <b>{role === 'user' ? `You, to ${agent}` : agent}</b> · {project}
        {closed && ' · closed'}
      </span>
      <span>{shownTime(at)}</span>
      <span className={styles.excerpt} dir="auto">
        <Marked text={text} terms={terms} />
      </span>
    </div>
  );
}
