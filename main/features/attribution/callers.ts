// Checks the `caller` of each request once, so that handlers can trust it.
import { UNPLACED } from '../../panes/targets';
import type { Handlers } from '../../system/rpc/connection';
import type { Attribution } from './attribution';

interface CallerParams {
  target?: string;
  caller?: string;
  by_agent?: boolean;
}

/** The methods that refuse a call from an agent, and those with which an agent could have another pane make it. */
const GUARDED = [
  'question.answer',
  'pane.keys',
  'remote.on',
  'remote.pair',
  'project.trust',
  'changes.accept_programs',
  'undo.apply',
  'undo.redo',
  'changes.mark_seen',
  'landing.step',
  'task.start',
  'pane.create',
  'pane.send',
  'pane.move_session',
];

/**
 * Wraps the handlers so that `caller` is the terminal id of the pane that the command provably runs in. For the guarded
 * methods, `by_agent` is also set whenever an agent ran the command.
 */
export function withCheckedCallers<Some extends Partial<Handlers>>(handlers: Some, attribution: Attribution): Some {
  const checked = Object.entries(handlers).map(([method, handler]) => {
    const handle = handler as (params: CallerParams, connection: unknown) => unknown;
    async function checkAndHandle(params: CallerParams, connection: unknown) {
      const { pane, named, isRunByAgent } = await attribution.placeCommand(params.caller);
      const caller = pane?.terminalId ?? (named && UNPLACED);
      return handle(
        { ...params, caller, ...(GUARDED.includes(method) && isRunByAgent && { by_agent: true }) },
        connection,
      );
    }
    const needsCheck = ({ caller, target }: CallerParams) =>
      caller !== undefined && (target === undefined || GUARDED.includes(method));
    return [
      method,
      (params: CallerParams, connection: unknown) =>
        (params && needsCheck(params) ? checkAndHandle : handle)(params, connection),
    ];
  });
  return Object.fromEntries(checked);
}
