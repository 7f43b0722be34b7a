// The open requests of a chat's agent. Each is a card in the transcript and a pending question, which close together.
import { DENY } from '../../../protocol/choices';
import type { Answer, Asker } from '../../../protocol/questions';
import type { ProcessRef } from '../../system/processes';
import type { AgentEvent } from '../chat-keepers/wire';
import { answerInWords } from '../questions/checks';
import type { Questions } from '../questions/questions';
import { NOT_ANSWERED } from './items';
import type { Transcript } from './transcript';

export interface OpenRequest {
  opening: Extract<AgentEvent, { type: 'requestOpened' }>;
  /** The card's id, which is also the ticket by which the question keeps its own id through a restart of the app. */
  itemId: string;
  at: number;
}

interface Pending extends OpenRequest {
  questionId: string;
}

export interface RequestListener {
  /** Runs `apply` so that all that it changes is saved together. */
  together(apply: () => void): void;
  answered(id: string, answer: Answer, refused: boolean): void;
  /** The request's question was cancelled from outside the chat, and the agent still waits for an answer. */
  abandoned(id: string): void;
  expired(id: string): void;
}

export class Requests {
  private readonly pending = new Map<string, Pending>();

  constructor(
    private readonly questions: Questions,
    private readonly transcript: Transcript,
    private readonly listener: RequestListener,
  ) {}

  get saved(): OpenRequest[] {
    return [...this.pending.values()].map(({ opening, itemId, at }) => ({ opening, itemId, at }));
  }

  /** Throws for a request that cannot be shown whole, or cannot be answered. */
  open(opened: OpenRequest, asker: Asker, process: ProcessRef | null): void {
    const { opening, itemId, at } = opened;
    const { id, asking: given, call, expiresAt } = opening;
    this.withdraw((other) => other.id === id);
    const { id: questionId, outcome } = this.questions.open(given, asker, {
      ticket: { token: itemId, step: 0, process },
      ttlMs: expiresAt && Math.max(0, expiresAt - Date.now()),
    });
    // Take the card's text from the question, in which invisible characters are spelled out.
    const { kind, text, body, reason, runs_in, choices, multiple, takes_text } =
      this.questions.find(questionId) ?? given;
    const asking = { kind, text, body, reason, runs_in, choices, multiple, takes_text };
    const request = { ...opened, questionId };
    this.pending.set(id, request);
    const card = { type: 'request' as const, asking, call, question_id: questionId, outcome: null };
    this.transcript.put({ id: itemId, at, ...card });
    void outcome.then((ended) => {
      if (this.pending.get(id) !== request) return;
      const answer = ended.state === 'answered' ? ended.answer : null;
      // A quit that ends everything cancels the question. The chat then says that its turn was cut off.
      if (!answer && this.questions.isShutDown) return;
      this.listener.together(() => {
        this.close(id, request, answer ? answerInWords(asking, answer) : NOT_ANSWERED);
        if (answer) this.listener.answered(id, answer, answer.choices.includes(DENY.id));
        else if (ended.state === 'expired') this.listener.expired(id);
        else this.listener.abandoned(id);
      });
      // Until now, a crash would have opened the request again, and it would have got the saved answer.
      this.questions.saved.forget(itemId);
    });
  }

  withdraw(matches: (request: OpenRequest['opening']) => boolean): void {
    for (const [id, request] of this.pending) {
      if (!matches(request.opening)) continue;
      this.questions.saved.forget(request.itemId);
      this.close(id, request, NOT_ANSWERED);
    }
  }

  private close(id: string, { itemId, questionId }: Pending, outcome: string): void {
    this.pending.delete(id);
    this.questions.cancel(questionId);
    const card = this.transcript.find(itemId);
    if (card?.type === 'request') this.transcript.put({ ...card, question_id: null, outcome });
  }
}
