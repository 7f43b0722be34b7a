// A chat's model and permission mode: what the agent offers, and what the user has chosen.
import type { ChatOption, ChatOptions } from '../../../protocol/chat';
import { CodemuxError } from '../../../protocol/errors';
import type { SavedChat } from './saved-chat';

export interface Choice {
  model?: string;
  mode?: string;
}

type Settings = Pick<SavedChat, 'options' | 'chosen'>;

function checkOffered(what: string, id: string | undefined, offered: ChatOption[]): void {
  if (id === undefined || offered.some((option) => option.id === id)) return;
  const remedy =
    offered.length > 0 ? `choose one of: ${offered.map(({ id }) => id).join(', ')}` : 'it has offered none';
  throw new CodemuxError('invalid_request', `the agent has no ${what} "${id}"; ${remedy}`);
}

export function checkChoice({ options }: Settings, { model, mode }: Choice): void {
  checkOffered('model', model, options.models);
  checkOffered('mode', mode, options.modes);
}

/** Throws if an agent that has just started runs with another model or mode than it was given. */
export function checkTaken({ options }: Settings, chosen: Settings['chosen']): void {
  const refused = (['model', 'mode'] as const).find((what) => chosen[what] && chosen[what] !== options[what]);
  if (refused) throw new Error(`it did not take the ${refused} ${chosen[refused]}; choose another in its chat`);
}

export const withChoice = ({ options, chosen }: Settings, { model, mode }: Choice): Settings => ({
  options: { ...options, model: model ?? options.model, mode: mode ?? options.mode },
  chosen: { model: model ?? chosen.model, mode: mode ?? chosen.mode },
});

/**
 * Updates the settings with the models and modes that the agent offers. If the mode changes while the agent `runs`, as
 * when a plan is approved, the new mode is kept as if the user had chosen it.
 */
export function withOffer({ options, chosen }: Settings, offer: Partial<ChatOptions>, runs: boolean): Settings {
  const { models = options.models, model = options.model, modes = options.modes, mode = options.mode } = offer;
  const hasMoved = runs && options.mode !== null && mode !== options.mode;
  return {
    options: { models, model, modes, mode, takes_images: offer.takes_images ?? options.takes_images },
    chosen: hasMoved ? { ...chosen, mode } : chosen,
  };
}
