// Moving an agent's session from a terminal to a chat, or back.
import * as z from 'zod';
import { callerAndAgent, returning, targeted } from './method-parts';

export type MoveResult = { to: 'chat' | 'terminal' } & (
  | { outcome: 'moved'; pane_id: string }
  /** Nothing was changed. `losses` is what the move would end or leave behind. Call again with `confirmed` to move anyway. */
  | { outcome: 'unconfirmed'; losses: string[] }
);

export const sessionMoveMethods = {
  /**
   * Continues a terminal's session in a chat, or a chat's in a terminal. A new pane takes the place of the old one, which
   * is closed. An agent may not call it.
   */
  'pane.move_session': returning<MoveResult>()({ ...targeted, ...callerAndAgent, confirmed: z.boolean().optional() }),
};
