// The open requests of a chat's agent. Each is a card in the transcript and a pending question, which close together.
import { DENY } from '../../../protocol/choices';
import type { Answer, Asker } from '../../../protocol/questions';
import type { ChatEvent } from '../../agents/shared/chat/driver';
import { newId } from '../../system/ids';
import { answerInWords } from '../questions/checks';
import type { Questions } from '../questions/questions';
import { NOT_ANSWERED } from './items';
import type { Transcript } from './transcript';

type Opening = Extract<ChatEvent, { type: 'requestOpened' }>;

interface Pending {
  itemId: string;
  questionId: string;
  subagent: string | undefined;
}

export interface RequestListener {
  answered(id: string, answer: Answer, refused: boolean): void;
  /** The request's question was cancelled from outside the chat, and the agent still waits for an answer. */
  abandoned(id: string): void;
}

export class Requests {
  private readonly pending = new Map<string, Pending>();

  constructor(
    private readonly questions: Questions,
    private readonly transcript: Transcript,
    private readonly listener: RequestListener,
  ) {}

  /** Throws for a request that cannot be shown whole, or cannot be answered. */
  open({ id, asking: given, call, subagent }: Opening, asker: Asker): void {
    this.withdraw((other) => other.id === id);
    const { id: questionId, outcome } = this.questions.open(given, asker);
    // Take the card's text from the question, in which invisible characters are spelled out.
    const { kind, text, body, reason, runs_in, choices, multiple, takes_text } =
      this.questions.find(questionId) ?? given;
    const asking = { kind, text, body, reason, runs_in, choices, multiple, takes_text };
    const request = { itemId: newId(), questionId, subagent };
    this.pending.set(id, request);
    const card = { type: 'request' as const, asking, call, question_id: questionId, outcome: null };
    this.transcript.put({ id: request.itemId, at: Date.now(), ...card });
    void outcome.then((ended) => {
      if (this.pending.get(id) !== request) return;
      const answer = ended.state === 'answered' ? ended.answer : null;
      this.close(id, request, answer ? answerInWords(asking, answer) : NOT_ANSWERED);
      if (answer) this.listener.answered(id, answer, answer.choices.includes(DENY.id));
      else this.listener.abandoned(id);
    });
  }

  withdraw(matches: (request: { id: string; subagent: string | undefined }) => boolean): void {
    for (const [id, request] of this.pending) {
      if (matches({ id, subagent: request.subagent })) this.close(id, request, NOT_ANSWERED);
    }
  }

  private close(id: string, { itemId, questionId }: Pending, outcome: string): void {
    this.pending.delete(id);
    this.questions.cancel(questionId);
    const card = this.transcript.find(itemId);
    if (card?.type === 'request') this.transcript.put({ ...card, question_id: null, outcome });
  }
}
