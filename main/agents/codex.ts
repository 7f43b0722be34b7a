// Codex says nothing of a command that goes on as a background terminal: its call just never returns.
import { z } from 'zod';
import { type Happening, HELD, MAIN } from '../status/signal';
import { type Adapter, type Job, LOG_EVENT } from './adapter';
import { plainQuestion } from './events';
import { textAt } from './payload';

/** After a turn that has made a plan, Codex reports `done` and yet waits for the user's word on it. */
const PLAN_PROMPT: Happening = {
  type: 'requestOpened',
  key: HELD,
  scope: MAIN,
  question: plainQuestion('Implement this plan?'),
  certain: true,
};

const logLineSchema = z.object({ type: z.literal('event_msg'), payload: z.looseObject({ type: z.string() }) });

export const codexAdapter: Adapter = {
  listen() {
    const unreturned = new Map<string, Job>();
    let hasPlan = false;

    return ({ event, payload, session, happenings }) => {
      const id = textAt(payload, 'tool_use_id') ?? '';
      const command = payload.tool_name === 'Bash' && textAt(payload, 'tool_input.command');
      const subagent = textAt(payload, 'agent_id');
      if (event === 'PreToolUse' && command) {
        unreturned.set(id, { id, command, env: { CODEX_THREAD_ID: subagent ?? session ?? '' } });
      }
      if (event === 'PostToolUse') unreturned.delete(id);
      if (event === 'UserPromptSubmit' && !subagent) hasPlan = false;
      if (event === `${LOG_EVENT}plan`) hasPlan = true;

      // A subagent that is closed in mid-turn does not stop by itself.
      const closed = event === 'PostToolUse' && payload.tool_name === 'close_agent';
      const target = closed && textAt(payload, 'tool_input.target', 'tool_input.id');
      if (target) return { happenings: [...happenings, { type: 'taskEnded', id: target }] };

      if (subagent || (event !== 'Stop' && event !== 'Interrupt')) return { happenings };
      const jobs = [...unreturned.values()];
      unreturned.clear();
      return { happenings: hasPlan && event === 'Stop' ? [...happenings, PLAN_PROMPT] : happenings, jobs };
    };
  },

  log: {
    file: ({ transcript }) => transcript,
    entryOf(line) {
      const payload = logLineSchema.safeParse(line).data?.payload;
      if (!payload) return null;
      return { type: textAt(payload, 'item.type') === 'Plan' ? 'plan' : payload.type, payload };
    },
  },
};
