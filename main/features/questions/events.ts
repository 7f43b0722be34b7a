import type { Questions } from '../../panes/questions/questions';
import type { Connection } from '../../system/rpc/connection';

/** Tells a window or a phone when a question opens or closes. Returns the functions that unsubscribe. */
export const sendQuestionEvents = (questions: Questions, client: Connection): (() => void)[] => [
  questions.opened.on((data) => client.send({ event: 'question', data })),
  questions.closed.on(({ question }) => client.send({ event: 'question.closed', data: { question_id: question.id } })),
];
