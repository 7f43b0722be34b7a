import type { InboxItem } from '../../../protocol/questions';

const FATES: Record<InboxItem['state'], string> = {
  open: 'Waiting',
  resolved: 'Resolved',
  answered: 'Answered',
  expired: 'Expired',
  // Also what an answer in the agent's own dialog looks like from here.
  cancelled: 'Withdrawn',
  superseded: 'Replaced',
};

/** What came of a notice or a question. */
export const fateOf = ({ state, answer }: InboxItem): string => [FATES[state], answer].filter(Boolean).join(': ');
