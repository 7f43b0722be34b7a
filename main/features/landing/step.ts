// What each step of a landing provides.
import type { LandingAction, Route, StepResult } from '../../../protocol/landing';
import type { Params } from '../../../protocol/methods';
import type { WindowLayout } from '../../workspaces/window-sessions';
import type { RunCommand } from './command';
import type { Failed } from './last-failures';
import type { Position } from './position';
import type { Services } from './services';

export interface Situation extends Position {
  services: Services;
  route: Route;
  /** The user's script asks, and not a window. */
  isScripted: boolean;
  /** The last step's failure, while the files are as it left them. */
  failed: Failed | null;
}

export interface Attempt extends Situation {
  request: Params<'landing.step'>;
  /** The request's message, or else the suggested one. */
  message: string;
  run: RunCommand;
  signal: AbortSignal;
  /** That of the window which asks. */
  layout: WindowLayout;
}

export type Preview = Pick<LandingAction, 'label'> &
  Partial<Pick<LandingAction, 'blocker' | 'unseen' | 'warnings' | 'message'>>;

export interface StepDefinition {
  /** Shown while the step runs. */
  activity: string;
  /** Reads only, and runs none of the repository's programs. */
  preview(situation: Situation): Preview | Promise<Preview>;
  /** Called only if the plan has the step, and its preview has no blocker. */
  take(attempt: Attempt): Promise<Partial<StepResult> & { done: string }>;
}

/** For what the plan has already made sure of. */
export function planned<Value>(value: Value | null | undefined): Value {
  if (value === null || value === undefined) throw new Error('the step does not fit the state of the branch');
  return value;
}
