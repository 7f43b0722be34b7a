import { ChevronLeft } from 'lucide-react';
import type { Question } from '../../../protocol/questions';
import type { PhoneAgent } from '../../../protocol/remote';
import { AgentLabel } from './AgentLabel';
import styles from './AgentScreen.module.css';
import { Composer } from './Composer';
import { Output } from './Output';
import shared from './Phone.module.css';
import { BlockedCard, QuestionCard } from './QuestionCard';
import { goHome } from './route';
import { usePhone } from './state';
import { isAskedBy } from './waiting';

export function AgentScreen({ agent, questions }: { agent: PhoneAgent; questions: Question[] }) {
  return (
    <main className={styles.screen}>
      <header className={styles.bar}>
        <button type="button" className={shared.target} aria-label="All agents" onClick={goHome}>
          <ChevronLeft />
        </button>
        <h1>
          <AgentLabel agent={agent} />
        </h1>
      </header>
      {agent.pane_id ? (
        <Output key={agent.pane_id} paneId={agent.pane_id} status={agent.status} />
      ) : (
        <p className={styles.outside} dir="auto">
          {agent.detail}
        </p>
      )}
      <div className={styles.foot}>
        <Foot agent={agent} asked={questions.filter((question) => isAskedBy(question, agent))} />
      </div>
    </main>
  );
}

function Foot({ agent, asked }: { agent: PhoneAgent; asked: Question[] }) {
  const mayPrompt = usePhone(({ credentials }) => credentials?.access === 'full');
  const { pane_id, status } = agent;
  if (asked.length > 0) return asked.map((question) => <QuestionCard key={question.id} question={question} />);
  if (status.status === 'permission') return <BlockedCard agent={agent} />;
  if (!pane_id) return <p className={shared.hint}>It runs outside Codemux, so its screen cannot be shown.</p>;
  if (mayPrompt) return <Composer paneId={pane_id} status={status} />;
  return <p className={shared.hint}>This device only answers. To send prompts, pair it with full control.</p>;
}
