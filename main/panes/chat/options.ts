// A chat's model, permission mode and effort: what the agent offers, and what the user has chosen.
import type { ChatOption, ChatOptions, SlashCommand } from '../../../protocol/chat';
import { CodemuxError } from '../../../protocol/errors';
import { oneLine } from '../../../protocol/text';
import type { Choice } from '../../agents/shared/chat/driver';
import type { SavedChat } from './saved-chat';

/** The options are saved and sent often, and a skill's description, which is written for the model, can be long. */
const MAX_COMMAND_CHARS = 160;

type Settings = Pick<SavedChat, 'options' | 'chosen'>;

function checkOffered(what: string, id: string | undefined, offered: ChatOption[]): void {
  if (id === undefined || offered.some((option) => option.id === id)) return;
  const remedy =
    offered.length > 0 ? `choose one of: ${offered.map(({ id }) => id).join(', ')}` : 'it has offered none';
  throw new CodemuxError('invalid_request', `the agent has no ${what} "${id}"; ${remedy}`);
}

export function checkChoice({ options }: Settings, { model, mode, effort }: Choice): void {
  checkOffered('model', model, options.models);
  checkOffered('mode', mode, options.modes);
  checkOffered('effort', effort, options.efforts);
}

/** Throws if an agent that has just started runs with another model or mode than it was given. */
export function checkTaken({ options }: Settings, chosen: Settings['chosen']): void {
  const refused = (['model', 'mode'] as const).find((what) => chosen[what] && chosen[what] !== options[what]);
  if (refused) throw new Error(`it did not take the ${refused} ${chosen[refused]}; choose another in its chat`);
}

/** Leaves out the fields that are undefined, so that spreading the result keeps their earlier values. */
const given = <Fields extends object>(fields: Fields): Partial<Fields> =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Partial<Fields>;

export const withChoice = ({ options, chosen }: Settings, choice: Choice): Settings => ({
  options: { ...options, ...given(choice) },
  chosen: { ...chosen, ...given(choice) },
});

/** Of two commands with one name, the first is kept. */
function shortened(commands: SlashCommand[]): SlashCommand[] {
  const short = (text = '') => oneLine(text, MAX_COMMAND_CHARS);
  const byName = new Map<string, SlashCommand>();
  for (const { name, description, hint } of commands) {
    if (!byName.has(name)) byName.set(name, { name, description: short(description), hint: short(hint) });
  }
  return [...byName.values()];
}

/**
 * Updates the settings with what the agent offers. If the mode changes while the agent `runs`, as when a plan is
 * approved, the new mode is kept as if the user had chosen it.
 */
export function withOffer(before: Settings, offer: Partial<ChatOptions>, runs: boolean): Settings {
  const options = { ...before.options, ...given({ ...offer, commands: offer.commands && shortened(offer.commands) }) };
  const hasMoved = runs && before.options.mode !== null && options.mode !== before.options.mode;
  return { options, chosen: hasMoved ? { ...before.chosen, mode: options.mode } : before.chosen };
}
