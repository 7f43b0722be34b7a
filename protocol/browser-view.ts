// Shows a workspace's browser in a window, and carries the user's input to its page.
import * as z from 'zod';
import { action, id, returning } from './method-parts';

export interface Size {
  width: number;
  height: number;
}

export const browserViewMethods = {
  /**
   * Shows the workspace's browser pane. If there is none, opens one: as a tab, or as a split of `beside` or else of the
   * active pane.
   */
  'browser_view.show': returning<{ pane_id: string }>()({
    workspace_id: id,
    split: z.enum(['right', 'down']).optional(),
    beside: id.optional(),
  }),
  /** Puts the workspace's page on screen. The window chooses `view_id`, which names this view in later calls. */
  'browser_view.attach': action({ workspace_id: id, view_id: id }),
  'browser_view.detach': action({ view_id: id }),
};
