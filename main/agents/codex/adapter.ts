import * as z from 'zod';
import { HELD, MAIN, type Signal } from '../../status/signal';
import { ADAPTER_IDS_KEPT, type Adapter, type HookEvent, type Job, LOG_EVENT } from '../shared/adapter';
import { plainQuestion, workStarted } from '../shared/events';
import { textAt } from '../shared/payload';

/** After a turn that has made a plan, Codex reports `done` although it waits for the user to approve the plan. */
const PLAN_PROMPT: Signal = {
  type: 'requestOpened',
  key: HELD,
  scope: MAIN,
  question: plainQuestion('Implement this plan?'),
  certain: true,
};

/** Codex names the dialogs of its start only by the id of their report. */
const START_DIALOGS = new Map([
  ['startup/hooks', 'Trust the new or changed hooks?'],
  ['startup/trust', 'Trust this folder?'],
]);

const logLineSchema = z.object({ type: z.literal('event_msg'), payload: z.looseObject({ type: z.string() }) });

const SPAWNED = /"agent_id":\s*"([\w-]+)"/;

/**
 * Follows subagents through the parent's tool calls. Their own hooks are not enough: the turn may end before a new
 * subagent's first hook, and a subagent that is closed sends no hook.
 */
function subagentsIn({ event, payload }: HookEvent): Signal[] {
  const tool = event === 'PostToolUse' && payload.tool_name;
  const spawned = tool === 'spawn_agent' && textAt(payload, 'tool_response')?.match(SPAWNED)?.[1];
  const closed = tool === 'close_agent' && textAt(payload, 'tool_input.target', 'tool_input.id');
  if (spawned) return [workStarted(spawned, null)];
  return closed ? [{ type: 'taskEnded', id: closed }] : [];
}

interface CodexState {
  /** Commands whose call has not returned. Codex has no hook for one that continues as a background terminal. */
  openCalls: Job[];
  /** The current turn has produced a plan. */
  hasPlan: boolean;
}

function openCallsAfter({ event, payload, session }: HookEvent, subagent: string | null, calls: Job[]): Job[] {
  const id = textAt(payload, 'tool_use_id') ?? '';
  const command = event === 'PreToolUse' && payload.tool_name === 'Bash' && textAt(payload, 'tool_input.command');
  const others = calls.filter((call) => call.id !== id);
  if (!command) return event === 'PostToolUse' ? others : calls;
  return [...others, { id, command, env: { CODEX_THREAD_ID: subagent ?? session ?? '' } }].slice(-ADAPTER_IDS_KEPT);
}

export const codexAdapter: Adapter<CodexState> = {
  initialState: { openCalls: [], hasPlan: false },

  read(hook, before) {
    const { event, payload, caller } = hook;
    // `SessionEnd` gives no reason. A headless process has only one session, so its `SessionEnd` means that the process
    // is exiting.
    if (event === 'SessionEnd' && caller?.headless) return { signals: [{ type: 'sessionEnded', how: 'cut' }] };
    const subagent = textAt(payload, 'agent_id');
    const signals = [...hook.signals, ...subagentsIn(hook)];
    const openCalls = openCallsAfter(hook, subagent, before.openCalls);
    if (subagent) return { signals, state: { ...before, openCalls } };

    const hasPlan = event === `${LOG_EVENT}plan` || (before.hasPlan && event !== 'UserPromptSubmit');
    if (event !== 'Stop' && event !== 'Interrupt') return { signals, state: { openCalls, hasPlan } };
    return {
      signals: hasPlan && event === 'Stop' ? [...signals, PLAN_PROMPT] : signals,
      jobs: openCalls,
      state: { openCalls: [], hasPlan },
    };
  },

  dialogText: ({ id }) => START_DIALOGS.get(id),

  log: {
    file: ({ transcript }) => transcript,
    entryOf(line) {
      const payload = logLineSchema.safeParse(line).data?.payload;
      if (!payload) return null;
      return { type: textAt(payload, 'item.type') === 'Plan' ? 'plan' : payload.type, payload };
    },
  },
};
