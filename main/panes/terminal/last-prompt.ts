// What a terminal pane remembers of its latest prompt. None of it is saved.
import { MAX_SEND_BYTES } from '../../../protocol/limits';
import { holdsFailedSession } from '../../status/limit';
import type { PaneState } from '../../status/state';

const INPUT_KEPT = 4096;

export class LastPrompt {
  /** The prompt of the latest turn, for Retry, if its hook had it. */
  text: string | null = null;
  /** The end of what was typed since the last turn began. */
  private input = '';

  typed(data: string): void {
    this.input = (this.input + data).slice(-INPUT_KEPT);
  }

  /** Whether this text was typed since the last turn began. It tells this pane's prompt from another pane's. */
  wasTyped(text: string): boolean {
    return this.input.includes(text);
  }

  turnStarted(prompt: string | null | undefined): void {
    this.input = '';
    this.text = prompt && Buffer.byteLength(prompt) <= MAX_SEND_BYTES ? prompt : null;
  }

  /** A later turn may begin without a hook, and its Retry must not repeat this prompt. */
  follow(state: PaneState): void {
    if (state.turn ? state.turn.prompts === 0 : !holdsFailedSession(state)) this.text = null;
  }
}
