// Shows the pending approvals of an OpenClaw gateway as questions, and sends the user's answers back.
import type { Feature } from '../feature';
import { ApprovalPoller, type Dependencies } from './poller';

export function start(deps: Dependencies): Feature {
  const poller = new ApprovalPoller(deps);
  return {
    handlers: {
      'openclaw.attend': (_params, plugin) => poller.addPlugin(plugin),
      'openclaw.changed': () => void poller.list(),
    },
    stop: () => poller.close(),
  };
}
