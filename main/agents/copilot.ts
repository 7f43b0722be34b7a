import { homedir } from 'node:os';
import path from 'node:path';
import type { Adapter } from './adapter';
import { TRAILING, workStarted } from './events';
import { textAt } from './payload';

/** Only these surely name the main session: a subagent has one of its own. */
const OF_THE_SESSION = ['userPromptSubmitted', 'agentStop', 'sessionEnd'];
const BACKGROUNDED = /^<command (?:started in background with|with) shellId: ([\w-]+)(?:>| is still running)/m;

export const copilotAdapter: Adapter = {
  listen() {
    const subagents = new Map<string, string | null>();

    return ({ event, payload, session, happenings }) => {
      const subagent = textAt(payload, 'agentId');
      if (subagent && event === 'userPromptSubmitted') {
        subagents.set(subagent, textAt(payload, 'agentType'));
        return { session: null, happenings: [TRAILING] };
      }
      if (subagent && event === 'agentStop') {
        subagents.delete(subagent);
        return { session: null, happenings: [{ type: 'taskEnded', id: subagent }] };
      }
      if (OF_THE_SESSION.includes(event)) {
        // An interrupt ends subagents without a word, so only those that outlast a finished turn count as its work.
        const outlasting = event === 'agentStop' ? [...subagents].map(([id, type]) => workStarted(id, type)) : [];
        subagents.clear();
        return { session, happenings: [...outlasting, ...happenings] };
      }
      const shell = textAt(payload, 'toolResult.textResultForLlm')?.match(BACKGROUNDED)?.[1];
      const command = textAt(payload, 'toolArgs.command');
      const description = textAt(payload, 'toolArgs.description');
      const jobs = shell && command ? [{ id: `shell ${shell} ${payload.timestamp}`, command, description }] : [];
      return { session: null, happenings, jobs };
    };
  },

  log: {
    file: ({ id }, env) =>
      path.join(env.COPILOT_HOME || path.join(env.HOME || homedir(), '.copilot'), 'session-state', id, 'events.jsonl'),
    entryOf: (line) => ({ type: textAt(line, 'type') ?? '', payload: line }),
    tellsKeys: true,
  },
};
