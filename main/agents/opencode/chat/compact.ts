import type { SlashCommand } from '../../../../protocol/chat';

/** Both versions of OpenCode have this command in their interface, and leave it out of their server's list. */
export const COMPACT: SlashCommand = {
  name: 'compact',
  description: 'Summarize the conversation to free up context',
  hint: '',
};
