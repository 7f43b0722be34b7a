// Lets the user answer an agent's permission request or question from Codemux, through a hook that waits.
import type { Feature } from '../feature';
import { Answering, type Dependencies } from './answering';

export function start(deps: Dependencies): Feature {
  const answering = new Answering(deps);
  return {
    handlers: { 'hook.ask': async (request, { signal }) => ({ decision: await answering.ask(request, signal) }) },
  };
}
