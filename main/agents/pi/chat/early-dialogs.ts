// Pi reads no input until its extensions have handled `session_start`. An extension that waits there for a dialog's
// answer can never get one: Pi then exits, or hangs until the dialog times out.
import { asTitle } from '../../../../protocol/text';
import type { DriverContext } from '../../shared/chat/driver';
import type { Dialog } from './dialogs';

/** How long Pi gets to start after a dialog that has no time-out. Its extension may not be waiting for it. */
const STARTS_WITHIN_MS = 15_000;

/** Holds back the dialogs that open while Pi starts, since no answer would reach them. */
export class EarlyDialogs {
  private held: { dialog: Dialog; at: number }[] | null = [];
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly context: Pick<DriverContext, 'label' | 'emit'>) {}

  /** Returns false once Pi has started. */
  hold(dialog: Dialog): boolean {
    if (!this.held) return false;
    this.held.push({ dialog, at: Date.now() });
    const cause = this.blame();
    if (cause) this.timer ??= setTimeout(() => this.context.emit({ type: 'broken', cause }), STARTS_WITHIN_MS).unref();
    return true;
  }

  /** Pi has closed the dialogs that are held. */
  dropAll(): void {
    if (this.held) this.held = [];
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  /** Why Pi has not started, if a dialog may be the cause. */
  blame(): string | undefined {
    const { label } = this.context;
    const title = this.held?.find(({ dialog }) => !dialog.timeout)?.dialog.title;
    if (title === undefined) return undefined;
    return `An extension asked “${asTitle(title)}” while ${label} started, and in a chat ${label} takes no answer that early. Turn that extension off with \`pi config\`, or use a terminal.`;
  }

  /** Pi has started. Returns the dialogs that are still open, each with the time that it has left. */
  release(): Dialog[] {
    const held = this.held ?? [];
    this.held = null;
    clearTimeout(this.timer);
    return held
      .map(({ dialog, at }) => ({ ...dialog, timeout: dialog.timeout && dialog.timeout - (Date.now() - at) }))
      .filter(({ timeout }) => timeout === null || timeout > 0);
  }
}
