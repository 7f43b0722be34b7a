import { z } from 'zod';
import { type Happening, HELD, MAIN } from '../status/signal';
import { type Adapter, type Heard, type Job, LOG_EVENT, type Reading } from './adapter';
import { plainQuestion } from './events';
import { textAt } from './payload';
import { Subagents } from './subagents';

/** After a turn that has made a plan, Codex reports `done` and yet waits for the user's word on it. */
const PLAN_PROMPT: Happening = {
  type: 'requestOpened',
  key: HELD,
  scope: MAIN,
  question: plainQuestion('Implement this plan?'),
  certain: true,
};

const logLineSchema = z.object({ type: z.literal('event_msg'), payload: z.looseObject({ type: z.string() }) });

const SPAWNED = /"agent_id":\s*"([\w-]+)"/;

class Thread {
  private readonly unreturned = new Map<string, Job>();
  private readonly subagents = new Subagents();
  private hasPlan = false;

  read(heard: Heard): Reading {
    const { event, payload, caller } = heard;
    // It says the same whyever it ends. Only without its interface is a session its process's one and only.
    if (event === 'SessionEnd' && caller?.headless) return { happenings: [{ type: 'sessionEnded', how: 'cut' }] };
    const subagent = textAt(payload, 'agent_id');
    const happenings = [...this.followSubagents(heard, subagent), ...heard.happenings];
    this.followCalls(heard, subagent);
    if (subagent) return { happenings };

    if (event === 'UserPromptSubmit' || event === `${LOG_EVENT}plan`) this.hasPlan = event !== 'UserPromptSubmit';
    if (event !== 'Stop' && event !== 'Interrupt') return { happenings };
    const jobs = [...this.unreturned.values()];
    this.unreturned.clear();
    return { happenings: this.hasPlan && event === 'Stop' ? [...happenings, PLAN_PROMPT] : happenings, jobs };
  }

  /** Codex says nothing of a command that goes on as a background terminal: its call just never returns. */
  private followCalls({ event, payload, session }: Heard, subagent: string | null): void {
    const id = textAt(payload, 'tool_use_id') ?? '';
    const command = event === 'PreToolUse' && payload.tool_name === 'Bash' && textAt(payload, 'tool_input.command');
    if (command) this.unreturned.set(id, { id, command, env: { CODEX_THREAD_ID: subagent ?? session ?? '' } });
    if (event === 'PostToolUse') this.unreturned.delete(id);
  }

  private followSubagents({ event, payload, happenings }: Heard, subagent: string | null): Happening[] {
    if (subagent && happenings.some(({ type }) => type === 'taskEnded')) return [this.subagents.ended(subagent)];
    if (subagent && event !== 'PostToolUse') this.subagents.heard(subagent, textAt(payload, 'agent_type'));
    if (!subagent && (event === 'Stop' || event === 'Interrupt')) return this.subagents.atEndOfTurn();
    if (event !== 'PostToolUse') return [];
    // The turn may end before the new subagent's first hook, and one that is closed does not stop by itself.
    const spawned = payload.tool_name === 'spawn_agent' && textAt(payload, 'tool_response')?.match(SPAWNED)?.[1];
    if (spawned) this.subagents.heard(spawned);
    const closed = payload.tool_name === 'close_agent' && textAt(payload, 'tool_input.target', 'tool_input.id');
    return closed ? [this.subagents.ended(closed)] : [];
  }
}

export const codexAdapter: Adapter = {
  listen() {
    const thread = new Thread();
    return (heard) => thread.read(heard);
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
