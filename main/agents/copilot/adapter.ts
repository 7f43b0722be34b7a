import path from 'node:path';
import * as z from 'zod';
import { homeIn } from '../../system/home';
import { type Adapter, type Launch, LOG_EVENT } from '../shared/adapter';
import { TRAILING } from '../shared/events';
import { isWithin, mainRepositoryOf, settingsIn } from '../shared/own-files';
import { textAt } from '../shared/payload';
import { Subagents } from '../shared/subagents';

/** Besides `agentStop`, only these surely name the main session: a subagent has one of its own. */
const OF_THE_SESSION = ['userPromptSubmitted', 'sessionEnd'];
const BACKGROUNDED = /^<command (?:started in background with|with) shellId: ([\w-]+)(?:>| is still running)/m;

const configSchema = z.object({
  trustedFolders: z.array(z.string()).default([]),
  trusted_folders: z.array(z.string()).default([]),
});

const folderIn = (env: Launch['env']) => env.COPILOT_HOME || path.join(homeIn(env), '.copilot');

export const eventLogOf = (sessionId: string, env: Launch['env']): string =>
  path.join(folderIn(env), 'session-state', path.basename(sessionId), 'events.jsonl');

export const copilotAdapter: Adapter = {
  listen() {
    const subagents = new Subagents();

    return ({ event, payload, session, signals }) => {
      const subagent = textAt(payload, 'agentId') ?? (session && subagents.has(session) ? session : null);
      if (subagent && event === 'agentStop') return { session: null, signals: [subagents.ended(subagent)] };
      if (subagent && (event === 'userPromptSubmitted' || subagents.has(subagent)))
        subagents.heard(subagent, textAt(payload, 'agentType'));
      if (subagent && event === 'userPromptSubmitted') return { session: null, signals: [TRAILING] };
      // An interrupt ends subagents without a word.
      if (event === `${LOG_EVENT}abort`) return { signals: [...subagents.allEnded(), ...signals] };
      if (event === 'agentStop') return { signals: [...subagents.atEndOfTurn(), ...signals] };
      if (OF_THE_SESSION.includes(event)) return { signals };
      const shell = textAt(payload, 'toolResult.textResultForLlm')?.match(BACKGROUNDED)?.[1];
      const command = textAt(payload, 'toolArgs.command');
      const description = textAt(payload, 'toolArgs.description');
      const jobs = shell && command ? [{ id: `shell ${shell} ${payload.timestamp}`, command, description }] : [];
      return { session: null, signals, jobs };
    };
  },

  asksForTrust({ cwd, env }) {
    const config = configSchema.parse(settingsIn(folderIn(env), 'config.json') ?? {});
    const isTrusted = (folder: string | null) =>
      !!folder &&
      Object.values(config)
        .flat()
        .some((outer) => isWithin(folder, outer));
    return env.COPILOT_ALLOW_ALL !== 'true' && !isTrusted(cwd) && !isTrusted(mainRepositoryOf(cwd));
  },

  log: {
    file: ({ id }, env) => eventLogOf(id, env),
    entryOf: (line) => ({ type: textAt(line, 'type') ?? '', payload: line }),
    tellsKeys: true,
    tellsWords: true,
  },
};
