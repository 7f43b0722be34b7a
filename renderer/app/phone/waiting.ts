// Who needs the user: agents that are blocked, and questions, which need not have an agent.
import { folderName } from '../../../protocol/names';
import type { Question } from '../../../protocol/questions';
import type { PhoneAgent, PhoneView } from '../../../protocol/remote';

export interface Waiting {
  key: string;
  who: PhoneAgent;
  /** Whether `who` is on the list of agents, and so has a screen of its own. */
  listed: boolean;
  question?: Question;
}

export const isAskedBy = ({ pane_id, key }: Question, { id }: PhoneAgent): boolean => (pane_id ?? key) === id;

function waitingFor(question: Question, agents: PhoneAgent[]): Waiting {
  const { id, cwd, agent, asked_at } = question;
  const asker = agents.find((each) => isAskedBy(question, each));
  const project = cwd ? folderName(cwd) : 'Question';
  const who = asker ?? { id, pane_id: null, project, title: project, agent, detail: null };
  return { key: id, who: { ...who, status: { status: 'permission', since: asked_at } }, listed: !!asker, question };
}

/** The longest wait comes first, so a new question never takes the place of one that is being read. */
export function groupAgents({ agents, questions }: PhoneView): { waiting: Waiting[]; others: PhoneAgent[] } {
  const withoutQuestion = agents.filter((agent) => !questions.some((question) => isAskedBy(question, agent)));
  const blocked = withoutQuestion.filter(({ status }) => status.status === 'permission');
  const waiting = [
    ...questions.map((question) => waitingFor(question, agents)),
    ...blocked.map((who) => ({ key: who.id, who, listed: true })),
  ].sort((a, b) => (a.who.status.since ?? 0) - (b.who.status.since ?? 0));
  return { waiting, others: withoutQuestion.filter((agent) => !blocked.includes(agent)) };
}
