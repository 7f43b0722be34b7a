// What a feature gives back when it starts. A feature is a folder here whose index.ts exports `start`.
// `start` names the services that it needs in a parameter type of its own, and `app/features.ts` calls it.
import type { View } from '../../protocol/view';
import type { Connection, Handlers } from '../system/rpc/connection';
import type { StopStep } from '../system/shutdown';

/** What a feature contributes to each window that calls `window.attach`. */
export interface WindowPart {
  /** The feature's fields of the window's first snapshot. */
  snapshot?(window: Connection): Partial<View>;
  /** Starts sending the feature's events. Called once for each window. The returned functions run when it closes. */
  subscribe(window: Connection): (() => void)[];
}

export interface Feature {
  handlers?: Partial<Handlers>;
  window?: WindowPart;
  /** Runs when the app quits, after everything that started later has stopped. */
  stop?: StopStep;
}
