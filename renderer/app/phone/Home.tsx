import { AppWindow } from 'lucide-react';
import { useEffect } from 'react';
import { ACCESS_LABELS } from '../../../protocol/device';
import type { PhoneAgent, PhoneView } from '../../../protocol/remote';
import { AgentLabel } from './AgentLabel';
import styles from './Home.module.css';
import shared from './Phone.module.css';
import { BlockedCard, QuestionCard } from './QuestionCard';
import { linkTo } from './route';
import { usePhone } from './state';
import { groupAgents, type Waiting } from './waiting';

export function Home(view: PhoneView) {
  const access = usePhone(({ credentials }) => credentials?.access ?? 'answer');
  const { waiting, others } = groupAgents(view);
  useEffect(() => {
    document.title = waiting.length > 0 ? `(${waiting.length}) Codemux` : 'Codemux';
    return () => {
      document.title = 'Codemux';
    };
  }, [waiting.length]);

  return (
    <main className={styles.home}>
      <header className={styles.bar}>
        <h1>Codemux</h1>
        <span className={shared.hint}>{ACCESS_LABELS[access]}</span>
        {access === 'full' && (
          <a className={shared.target} href="/window/" aria-label="Open the whole window" title="Open the whole window">
            <AppWindow />
          </a>
        )}
      </header>
      <section aria-labelledby="waiting">
        <h2 id="waiting" aria-live="polite">
          {waiting.length > 0 ? `Needs you · ${waiting.length}` : 'No question is waiting'}
        </h2>
        <ul className={styles.cards}>
          {waiting.map(({ key, ...each }) => (
            <Card key={key} {...each} />
          ))}
        </ul>
      </section>
      <section aria-labelledby="others" hidden={others.length === 0 && view.agents.length > 0}>
        <h2 id="others">{others.length > 0 ? 'Agents' : 'No agent is running'}</h2>
        <ul>
          {others.map((agent) => (
            <Row key={agent.id} agent={agent} />
          ))}
        </ul>
      </section>
    </main>
  );
}

function Card({ who, listed, question }: Omit<Waiting, 'key'>) {
  return (
    <li className={styles.card} data-testid="waiting">
      {listed ? (
        <a href={linkTo(who.id)}>
          <AgentLabel agent={who} />
        </a>
      ) : (
        <AgentLabel agent={who} />
      )}
      {question ? <QuestionCard question={question} folds /> : <BlockedCard agent={who} />}
      {who.pane_id && (
        <a className={styles.more} href={linkTo(who.id)}>
          See its last lines
        </a>
      )}
    </li>
  );
}

function Row({ agent }: { agent: PhoneAgent }) {
  return (
    <li className={styles.row} data-testid="agent">
      <a href={linkTo(agent.id)}>
        <AgentLabel agent={agent} />
        {agent.detail && <p dir="auto">{agent.detail}</p>}
      </a>
    </li>
  );
}
