// The requests for which an ACP agent awaits the user's answer.
import type { AskedCall } from '../../../../../protocol/chat';
import type { Answer, Asking } from '../../../../../protocol/questions';
import { ALWAYS } from '../../permission';
import type { DriverContext } from '../driver';

interface AskOptions {
  call?: AskedCall;
  subagent?: string;
  /** Aborted when the agent no longer waits. */
  signal?: AbortSignal;
}

export class Requests {
  /** The turn was interrupted, so a request that was already on its way is not shown. */
  cancelled = false;
  private readonly open = new Map<string, { subagent?: string; resolve(answer: Answer | null): void }>();
  private serial = 0;

  constructor(private readonly emit: DriverContext['emit']) {}

  /** Asks the user one question. Resolves with null if the agent's request is withdrawn. */
  async ask(asking: Asking, { call, subagent, signal }: AskOptions = {}): Promise<Answer | null> {
    if (this.cancelled || signal?.aborted) return null;
    const id = `request-${++this.serial}`;
    signal?.addEventListener('abort', () => this.withdraw(id));
    return new Promise((resolve) => {
      this.open.set(id, { subagent, resolve });
      this.emit({ type: 'requestOpened', id, asking, call, subagent });
    });
  }

  /** Asks the questions one after another. Returns null if any is withdrawn. */
  async askEach(askings: Asking[], askOptions?: AskOptions): Promise<Answer[] | null> {
    const answers: Answer[] = [];
    for (const asking of askings) {
      const answer = await this.ask(asking, askOptions);
      if (!answer) return null;
      answers.push(answer);
    }
    return answers;
  }

  answer(id: string, answer: Answer | null): void {
    // ACP does not say whether the agent saves what it is always allowed.
    if (answer?.choices[0]?.startsWith(ALWAYS.id)) this.emit({ type: 'grantedForSession' });
    this.open.get(id)?.resolve(answer);
    this.open.delete(id);
  }

  withdrawAll(): void {
    for (const id of this.open.keys()) this.withdraw(id);
  }

  withdrawMainThreads(): void {
    for (const [id, { subagent }] of this.open) if (!subagent) this.withdraw(id);
  }

  private withdraw(id: string): void {
    if (!this.open.has(id)) return;
    this.answer(id, null);
    this.emit({ type: 'requestWithdrawn', id });
  }
}
