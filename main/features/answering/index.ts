// Lets the user answer an agent's permission request or question from Codemux, through a hook that waits.
import type { Feature } from '../feature';
import { type Dependencies, HookAnswerer } from './answerer';

export function start(deps: Dependencies): Feature {
  const answerer = new HookAnswerer(deps);
  let isRestarting = false;
  return {
    handlers: {
      'hook.ask': async (request, connection) => {
        const { token } = request;
        if (token) connection.onClose(() => deps.questions.saved.forget(token));
        const decision = await answerer.ask(request, connection.signal);
        // Panes close as the app quits, which ends no request. Without a reply, the hook waits for the next app.
        return !decision && isRestarting ? new Promise(() => {}) : { decision };
      },
    },
    stop: ({ end }) => {
      isRestarting = !end;
    },
  };
}
