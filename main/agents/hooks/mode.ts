// Whether an agent's hooks only observe, or also wait for an answer. A scope's own entries say which.
import { CodemuxError } from '../../../protocol/errors';
import type { AnsweringMode } from '../../../protocol/integrations';
import { answersChosen, answersDeclined } from '../shared/install/records';
import type { HookContext, HookedAgent, Site } from '../shared/install/types';
import { siteOf } from './site';

/** On Windows another user could take the name of the control pipe, and then decide. */
const supportOf = (agent: HookedAgent) => (process.platform === 'win32' ? undefined : agent.answering);

export const canBeAnswered = (agent: HookedAgent): boolean => !!supportOf(agent);

export function requireAnswerable(agent: HookedAgent): void {
  if (canBeAnswered(agent)) return;
  const where = agent.answering ? ' on Windows' : ' through hooks';
  throw new CodemuxError('refused', `Codemux cannot answer ${agent.label}${where}; leave out --ask`);
}

/** Without `asks`, in the mode that it has. The user's choice is remembered too, so that a repair brings it back. */
export function siteInMode(agent: HookedAgent, context: HookContext, asks?: boolean): Site {
  const site = siteOf(agent, context);
  const support = supportOf(agent);
  if (!support) return site;
  const wasChosen = site.project === undefined && answersChosen.has(site.paths, agent.name);
  return { ...site, asks: asks ?? (wasChosen || support.isOn(site)) };
}

/** Null forgets it. */
export function rememberMode({ name }: HookedAgent, { paths }: HookContext, asks: boolean | null): void {
  answersChosen.set(paths, name, asks === true);
  answersDeclined.set(paths, name, asks === false);
}

export function answeringAt(agent: HookedAgent, site: Site): AnsweringMode | null {
  const support = supportOf(agent);
  if (!support) return null;
  const on = support.isOn(site);
  const isChosen = on || !!site.asks || answersDeclined.has(site.paths, agent.name);
  return {
    on,
    offered: !isChosen && !support.hidesDialog && !agent.paneless,
    hides_dialog: support.hidesDialog,
    steps: support.steps?.(site, on) ?? null,
  };
}
