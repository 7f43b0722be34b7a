import type { SendResult } from '../protocol/send';
import { asTitle } from '../protocol/text';
import { FAILED, NEEDS_USER } from './exit';

export interface Failure {
  message: string;
  exitCode: number;
}

/**
 * Why the awaited turn did not finish, or null. The non-zero exit code keeps `send --wait && git push` from pushing.
 */
export function failureOf({ outcome, pane_id, detail }: SendResult): Failure | null {
  const about = detail ? ` ("${asTitle(detail)}")` : '';
  const failed = (what: string) => ({ message: `${what}; look with codemux read ${pane_id}`, exitCode: FAILED });
  switch (outcome) {
    case 'needs_user':
      return {
        message: `${pane_id} needs the user${about}; after their answer, use codemux wait ${pane_id}`,
        exitCode: NEEDS_USER,
      };
    case 'failed':
      return failed(`the turn in ${pane_id} failed${about}`);
    case 'interrupted':
      return failed(`the turn in ${pane_id} was interrupted`);
    case 'unknown':
      return failed(
        detail ? `nothing is known of the turn in ${pane_id}${about}` : `${pane_id} has gone silent in mid-turn`,
      );
    default:
      return null;
  }
}
