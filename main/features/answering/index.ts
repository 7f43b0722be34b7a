// Lets the user answer an agent's permission request or question from Codemux, through a hook that waits.
import type { Feature } from '../feature';
import { type Dependencies, HookAnswerer } from './answerer';

export function start(deps: Dependencies): Feature {
  const answerer = new HookAnswerer(deps);
  return {
    handlers: { 'hook.ask': async (request, { signal }) => ({ decision: await answerer.ask(request, signal) }) },
  };
}
