import path from 'node:path';
import * as z from 'zod';
import { homeIn } from '../../system/home';
import { type Adapter, type Job, type Launch, LOG_EVENT } from '../shared/adapter';
import { ACTIVITY } from '../shared/events';
import { isWithin, mainRepositoryOf, settingsIn } from '../shared/own-files';
import { type Payload, textAt } from '../shared/payload';
import { type Subagent, subagentEnded, subagentsAtTurnEnd, withHeardSubagent } from './subagents';

/** Besides `agentStop`, only these events are sure to name the main session. Others may name a subagent's. */
const MAIN_SESSION_EVENTS = ['userPromptSubmitted', 'sessionEnd'];
const BACKGROUNDED = /^<command (?:started in background with|with) shellId: ([\w-]+)(?:>| is still running)/m;

const configSchema = z.object({
  trustedFolders: z.array(z.string()).default([]),
  trusted_folders: z.array(z.string()).default([]),
});

const folderIn = (env: Launch['env']) => env.COPILOT_HOME || path.join(homeIn(env), '.copilot');

export const eventLogOf = (sessionId: string, env: Launch['env']): string =>
  path.join(folderIn(env), 'session-state', path.basename(sessionId), 'events.jsonl');

function jobsOf(payload: Payload): Job[] {
  const shell = textAt(payload, 'toolResult.textResultForLlm')?.match(BACKGROUNDED)?.[1];
  const command = textAt(payload, 'toolArgs.command');
  const description = textAt(payload, 'toolArgs.description');
  return shell && command ? [{ id: `shell ${shell} ${payload.timestamp}`, command, description }] : [];
}

export const copilotAdapter: Adapter<Subagent[]> = {
  initialState: [],

  read({ event, payload, session, signals }, before) {
    const isRunning = (id: string | null) => before.some((subagent) => subagent.id === id);
    const id = textAt(payload, 'agentId') ?? (isRunning(session) ? session : null);
    if (id && event === 'agentStop')
      return { session: null, signals: [subagentEnded({ id })], state: before.filter((other) => other.id !== id) };
    const isPrompt = event === 'userPromptSubmitted';
    const state =
      id && (isPrompt || isRunning(id)) ? withHeardSubagent(before, id, textAt(payload, 'agentType')) : before;
    if (id && isPrompt) return { session: null, signals: [ACTIVITY], state };
    // An interrupt ends the subagents, and no event reports that.
    if (event === `${LOG_EVENT}abort`) return { signals: [...state.map(subagentEnded), ...signals], state: [] };
    if (event === 'agentStop') {
      const subagents = subagentsAtTurnEnd(state);
      return { signals: [...subagents.signals, ...signals], state: subagents.remaining };
    }
    if (MAIN_SESSION_EVENTS.includes(event)) return { signals, state };
    return { session: null, signals, jobs: jobsOf(payload), state };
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
    hasKeyEffects: true,
    hasLastWords: true,
  },
};
