import type { InboxItem } from '../../../protocol/questions';

const OUTCOMES: Record<InboxItem['state'], string> = {
  open: 'Waiting',
  resolved: 'Resolved',
  answered: 'Answered',
  expired: 'Expired',
  // An answer given in the agent's own dialog also ends up as cancelled.
  cancelled: 'Withdrawn',
  superseded: 'Replaced',
};

/** The outcome of a notice or a question, as text. */
export const outcomeOf = ({ state, answer }: InboxItem): string => [OUTCOMES[state], answer].filter(Boolean).join(': ');
