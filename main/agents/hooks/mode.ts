// The answering mode: whether an agent's hooks only observe, or also wait for the user's answer. The mode of each scope
// (the user's settings or a project's) is read from the entries installed there.
import { CodemuxError } from '../../../protocol/errors';
import type { AnsweringMode } from '../../../protocol/integrations';
import { answersChosen, answersDeclined } from '../shared/install/records';
import type { HookContext, HookedAgent, HookLocation } from '../shared/install/types';
import { locationOf } from './location';

/** Answering is off on Windows, where another user could create the control pipe first and then approve requests. */
const supportOf = (agent: HookedAgent) => (process.platform === 'win32' ? undefined : agent.answering);

export const canBeAnswered = (agent: HookedAgent): boolean => !!supportOf(agent);

export function requireAnswerable(agent: HookedAgent): void {
  if (canBeAnswered(agent)) return;
  const where = agent.answering ? ' on Windows' : ' through hooks';
  throw new CodemuxError('refused', `Codemux cannot answer ${agent.label}${where}`, { cli: 'leave out --ask' });
}

/**
 * The location of the hooks, with the answering mode that they should have. If `asks` is omitted, the current mode is
 * kept. The user's recorded choice counts as the current mode too, so that reinstalling lost hooks restores that
 * choice.
 */
export function locationInMode(agent: HookedAgent, context: HookContext, asks?: boolean): HookLocation {
  const location = locationOf(agent, context);
  const support = supportOf(agent);
  if (!support) return location;
  const wasChosen = location.project === undefined && answersChosen.has(location.paths, agent.name);
  return { ...location, asks: asks ?? (wasChosen || support.isOn(location)) };
}

/** Records the user's choice of mode. Null erases the record. */
export function rememberMode({ name }: HookedAgent, { paths }: HookContext, asks: boolean | null): void {
  answersChosen.set(paths, name, asks === true);
  answersDeclined.set(paths, name, asks === false);
}

export function answeringAt(agent: HookedAgent, location: HookLocation): AnsweringMode | null {
  const support = supportOf(agent);
  if (!support) return null;
  const on = support.isOn(location);
  const isChosen = on || !!location.asks || answersDeclined.has(location.paths, agent.name);
  return {
    on,
    offered: !isChosen && !support.hidesDialog && !agent.paneless,
    hides_dialog: support.hidesDialog,
    steps: support.steps?.(location, on) ?? null,
  };
}
