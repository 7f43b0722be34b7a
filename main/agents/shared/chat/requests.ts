// What a provider waits for. One of its requests may hold several questions, which are asked in turn.
import type { Answer, Asking } from '../../../../protocol/questions';
import type { DriverContext } from './driver';

export interface Request {
  askings: Asking[];
  subagent?: string;
  cwd?: string;
  /** Gets an answer for each asking. */
  settle(answers: Answer[]): void;
}

export class OpenRequests {
  private readonly open = new Map<string, Request & { answers: Answer[] }>();

  constructor(private readonly emit: DriverContext['emit']) {}

  add(key: string, request: Request): void {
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

  /** Those of one subagent, or with none those of the main thread. */
  withdrawAllOf(subagent: string | undefined): void {
    for (const [key, request] of this.open) if (request.subagent === subagent) this.withdraw(key);
  }

  private proceed(key: string): void {
    const request = this.open.get(key);
    if (!request) return;
    const { askings, answers, subagent, cwd } = request;
    const asking = askings[answers.length];
    if (asking) {
      this.emit({ type: 'requestOpened', id: idOf(key, answers), asking, subagent, cwd });
      return;
    }
    this.open.delete(key);
    request.settle(answers);
  }
}

const idOf = (key: string, answers: Answer[]): string => `${key}:${answers.length}`;
