import type { ChatOption } from '../../../../protocol/chat';

/** The level that leaves the effort to the model, for an agent that can name no other default. */
export const DEFAULT_EFFORT = 'default';

/** Labels a level of reasoning effort that the agent gives only an id, such as `medium`. */
export const effortOption = (id: string): ChatOption => ({
  id,
  label: id === 'xhigh' ? 'Extra high' : id.charAt(0).toUpperCase() + id.slice(1),
});
