// The requests for which an agent awaits the user's answer. One request may hold several questions, which are asked in
// turn.
import type { AskedCall } from '../../../../protocol/chat';
import type { Answer, Asking } from '../../../../protocol/questions';
import type { DriverContext } from './driver';

/** A list of questions, or a function that gives the next one from the answers so far. */
export type Askings = Asking[] | ((answers: Answer[]) => Asking | undefined);

export interface PendingRequest {
  askings: Askings;
  call?: AskedCall;
  subagent?: string;
  cwd?: string;
  /** Receives one answer for each question. */
  settle(answers: Answer[]): void;
}

export class OpenRequests {
  private readonly open = new Map<string, PendingRequest & { answers: Answer[] }>();

  constructor(private readonly emit: DriverContext['emit']) {}

  add(key: string, request: PendingRequest): void {
    this.open.set(key, { ...request, answers: [] });
    this.proceed(key);
  }

  answer(id: string, answer: Answer): void {
    for (const [key, { answers }] of this.open) {
      if (id !== idOf(key, answers)) continue;
      answers.push(answer);
      this.proceed(key);
      return;
    }
  }

  withdraw(key: string): void {
    const request = this.open.get(key);
    this.open.delete(key);
    if (request) this.emit({ type: 'requestWithdrawn', id: idOf(key, request.answers) });
  }

  /** Withdraws the requests of one subagent or, given undefined, those of the main thread. */
  withdrawAllOf(subagent: string | undefined): void {
    for (const [key, request] of this.open) if (request.subagent === subagent) this.withdraw(key);
  }

  private proceed(key: string): void {
    const request = this.open.get(key);
    if (!request) return;
    const { askings, answers, call, subagent, cwd } = request;
    const asking = Array.isArray(askings) ? askings[answers.length] : askings(answers);
    if (asking) {
      this.emit({ type: 'requestOpened', id: idOf(key, answers), asking, call, subagent, cwd });
      return;
    }
    this.open.delete(key);
    request.settle(answers);
  }
}

const idOf = (key: string, answers: Answer[]): string => `${key}:${answers.length}`;
