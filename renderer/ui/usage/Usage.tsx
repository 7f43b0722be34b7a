// A session's context fill, tokens and cost. They stay muted until the context is nearly full.
import { TriangleAlert } from 'lucide-react';
import { Fragment } from 'react';
import type { Usage } from '../../../protocol/usage';
import styles from './Usage.module.css';
import { exact, factsOf, isNearlyFull, shortCost, shortFill, shortTokens } from './wording';

const inFull = (usage: Usage) =>
  factsOf(usage, exact)
    .map(({ name, text }) => `${name}: ${text}`)
    .join('\n');

/** A pie, because a partial ring would look like a spinner. The wedge is the dash of a very thick stroke. */
function Pie({ percent }: { percent: number }) {
  return (
    <svg className={styles.pie} viewBox="0 0 12 12" aria-hidden>
      <circle cx="6" cy="6" r="5.5" />
      <circle cx="6" cy="6" r="2" strokeWidth="4" pathLength="100" strokeDasharray={`${percent} 100`} />
    </svg>
  );
}

function Fill({ usage }: { usage: Usage }) {
  const { context_percent: percent } = usage;
  const fill = shortFill(usage);
  if (!fill) return null;
  return (
    <span className={styles.fill} data-nearly-full={isNearlyFull(usage)}>
      {isNearlyFull(usage) ? <TriangleAlert /> : percent !== undefined && <Pie percent={percent} />}
      <span>
        {fill}
        <span className={styles.noun}> context</span>
      </span>
    </span>
  );
}

export function UsageFill({ usage }: { usage: Usage }) {
  const fact = factsOf(usage, exact).find(({ name }) => name === 'Context');
  if (!fact) return null;
  const label = `${fact.name}: ${fact.text}`;
  return (
    <span className={styles.brief} role="img" aria-label={label} title={label}>
      <Fill usage={usage} />
    </span>
  );
}

/** On one `line`, it drops the less important figures as its container narrows. A `cell` has two lines. */
export function UsageBrief({ usage, layout }: { usage: Usage; layout: 'line' | 'cell' }) {
  const [tokens, cost, label] = [shortTokens(usage), shortCost(usage), inFull(usage)];
  return (
    <span
      className={`${styles.brief} ${styles[layout]}`}
      role="img"
      aria-label={label}
      title={label}
      data-testid="usage"
    >
      <Fill usage={usage} />
      <span className={styles.spent}>
        {tokens && <span className={styles.tokens}>{tokens}</span>}
        {cost && <span>{cost}</span>}
      </span>
    </span>
  );
}

export function UsageFacts({ usage }: { usage: Usage }) {
  return (
    <dl className={styles.facts} data-testid="usage">
      {factsOf(usage).map(({ name, text }) => (
        <Fragment key={name}>
          <dt>{name}</dt>
          <dd data-nearly-full={name === 'Context' && isNearlyFull(usage)}>{text}</dd>
        </Fragment>
      ))}
    </dl>
  );
}
