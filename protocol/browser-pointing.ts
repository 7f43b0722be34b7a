// Pointing at an element of a workspace's page, and sending it to an agent with a comment.
import * as z from 'zod';
import { id, returning, text } from './method-parts';

/** In CSS pixels, from the top left of the page's viewport. */
export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface PointedElement {
  /** Such as `button#buy.primary`. */
  label: string;
  box: Box;
}

export interface PickedElement extends PointedElement {
  pick_id: string;
  selector: string;
  /** A PNG in base64. */
  picture: string;
  /** How many of the console's errors go with it. */
  error_count: number;
}

/**
 * The element at a point of the viewport, the one with the page's focus, or the one that was last pointed at or a
 * relative of it.
 */
const at = z.union([
  z.object({ x: z.number(), y: z.number() }),
  z.enum(['focused', 'same', 'parent', 'child', 'previous', 'next']),
]);
export type PointerTarget = z.infer<typeof at>;

export const browserPointingMethods = {
  /** Finds an element. The page gets no event, but scrolls to a relative that is out of view. */
  'browser_pointing.point': returning<PointedElement>()({ workspace_id: id, at }),
  /** Records an element as it is now. The last ten picks are kept, in memory, until they are sent. */
  'browser_pointing.pick': returning<PickedElement>()({ workspace_id: id, at }),
  /** Sends a pick and a comment, as one prompt, to the agent in `pane_id`. */
  'browser_pointing.send': returning<{ pane_id: string }>()({ pick_id: id, pane_id: id, comment: text }),
};
