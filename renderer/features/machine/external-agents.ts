// Describes an agent that runs in a terminal outside Codemux, with the fields that a card has.
import type { BusEntry } from '../../../protocol/status';
import { asTitle } from '../../../protocol/text';
import { folderName } from './names';

export function externalAgentOf({ key, agent, status, unseen, title, detail, last_words, cwd, updated_at }: BusEntry) {
  const project = cwd ? folderName(cwd) : asTitle(key);
  const heardAt = updated_at * 1000;
  return {
    project,
    title: title ?? project,
    agent: agent || 'unnamed',
    detail: (unseen && last_words) || detail || null,
    heardAt,
    // `heardAt` is when the agent last reported, not when its status began, so only Unknown shows an age.
    shown: { status, unseen, since: status === 'unknown' ? heardAt : undefined },
  };
}
