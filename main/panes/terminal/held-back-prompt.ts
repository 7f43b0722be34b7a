// Types an agent's first prompt, where the launcher had to keep that prompt off the agent's command line.
import { needsUser, type PaneState } from '../../status/state';
import type { PromptToType } from '../launcher';
import type { Typing } from './typing';

interface Parts {
  typing: Pick<Typing, 'send'>;
  /** Saves the pane, and with it `waiting`. */
  save(): void;
  onFailure(error: unknown): void;
}

export class HeldBackPrompt {
  private attempt: AbortController | null = null;
  private hasSeenAgent = false;

  constructor(
    /** The prompt, until just before it is pasted. So a crash never has it typed twice. */
    public waiting: PromptToType | null,
    private readonly parts: Parts,
  ) {}

  /** Each new process of the pane brings its own prompt, or none. */
  replace(prompt: PromptToType | null): void {
    this.attempt?.abort();
    this.hasSeenAgent = false;
    this.waiting = prompt;
  }

  /** Call this after each change of the pane. An attempt that meets a dialog is made again after a later change. */
  follow(state: PaneState): void {
    const prompt = this.waiting;
    if (!prompt) return;
    if (state.agent !== prompt.agent) {
      if (this.hasSeenAgent) this.replace(null);
      return;
    }
    this.hasSeenAgent = true;
    if (!this.attempt && !needsUser(state)) void this.type(prompt);
  }

  private async type(prompt: PromptToType): Promise<void> {
    const attempt = new AbortController();
    this.attempt = attempt;
    let wasPasted = false;
    const check = () => {
      attempt.signal.throwIfAborted();
      wasPasted = true;
      this.waiting = null;
      this.parts.save();
    };
    const request = { text: prompt.text, limits: { signal: attempt.signal }, check, isFirstPrompt: true };
    await this.parts.typing.send(request, () => {}).catch((error) => wasPasted && this.parts.onFailure(error));
    this.attempt = null;
  }
}
