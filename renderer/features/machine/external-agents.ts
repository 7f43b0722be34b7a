// An agent in another terminal, in the terms of a card.
import type { BusEntry } from '../../../protocol/status';
import { asTitle } from '../../../protocol/text';
import { folderName } from './names';

export function outsiderOf({ key, agent, status, unseen, title, detail, last_words, cwd, updated_at }: BusEntry) {
  const project = cwd ? folderName(cwd) : asTitle(key);
  const heardAt = updated_at * 1000;
  return {
    project,
    title: title ?? project,
    agent: agent || 'unnamed',
    detail: (unseen && last_words) || detail || null,
    heardAt,
    // The bus says when an agent was last heard, which is not when its work began.
    shown: { status, unseen, since: status === 'unknown' ? heardAt : undefined },
  };
}
