import * as z from 'zod';
import { HELD, MAIN, type Signal } from '../../status/signal';
import { type Adapter, type HookEvent, type HookMeaning, type Job, LOG_EVENT } from '../shared/adapter';
import { plainQuestion, workStarted } from '../shared/events';
import { textAt } from '../shared/payload';

/** After a turn that has made a plan, Codex reports `done` and yet waits for the user's word on it. */
const PLAN_PROMPT: Signal = {
  type: 'requestOpened',
  key: HELD,
  scope: MAIN,
  question: plainQuestion('Implement this plan?'),
  certain: true,
};

const logLineSchema = z.object({ type: z.literal('event_msg'), payload: z.looseObject({ type: z.string() }) });

const SPAWNED = /"agent_id":\s*"([\w-]+)"/;

/** The turn may end before a new subagent's first hook, and one that is closed does not stop by itself. */
function subagentsIn({ event, payload }: HookEvent): Signal[] {
  const tool = event === 'PostToolUse' && payload.tool_name;
  const spawned = tool === 'spawn_agent' && textAt(payload, 'tool_response')?.match(SPAWNED)?.[1];
  const closed = tool === 'close_agent' && textAt(payload, 'tool_input.target', 'tool_input.id');
  if (spawned) return [workStarted(spawned, null)];
  return closed ? [{ type: 'taskEnded', id: closed }] : [];
}

class Thread {
  private readonly unreturned = new Map<string, Job>();
  private hasPlan = false;

  read(heard: HookEvent): HookMeaning {
    const { event, payload, caller } = heard;
    // It says the same whyever it ends. Only without its interface is a session its process's one and only.
    if (event === 'SessionEnd' && caller?.headless) return { signals: [{ type: 'sessionEnded', how: 'cut' }] };
    const subagent = textAt(payload, 'agent_id');
    const signals = [...heard.signals, ...subagentsIn(heard)];
    this.followCalls(heard, subagent);
    if (subagent) return { signals };

    if (event === 'UserPromptSubmit' || event === `${LOG_EVENT}plan`) this.hasPlan = event !== 'UserPromptSubmit';
    if (event !== 'Stop' && event !== 'Interrupt') return { signals };
    const jobs = [...this.unreturned.values()];
    this.unreturned.clear();
    return { signals: this.hasPlan && event === 'Stop' ? [...signals, PLAN_PROMPT] : signals, jobs };
  }

  /** Codex says nothing of a command that goes on as a background terminal: its call just never returns. */
  private followCalls({ event, payload, session }: HookEvent, subagent: string | null): void {
    const id = textAt(payload, 'tool_use_id') ?? '';
    const command = event === 'PreToolUse' && payload.tool_name === 'Bash' && textAt(payload, 'tool_input.command');
    if (command) this.unreturned.set(id, { id, command, env: { CODEX_THREAD_ID: subagent ?? session ?? '' } });
    if (event === 'PostToolUse') this.unreturned.delete(id);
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
