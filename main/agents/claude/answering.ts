import { setTimeout as sleep } from 'node:timers/promises';
import { type Payload, textAt } from '../shared/payload';
import { readForDiff } from '../shared/read-for-diff';
import { type Exchange, hookOutput, type RequestReader } from '../shared/request-reader';
import { readStateFile } from './adapter';
import { askingsOf, decisionOf } from './asking';
import { payloadSchema } from './payload';

const SUBAGENT_TOOLS = ['Agent', 'Task'];
const EVENTS_ENDING_ALL_CALLS = ['PostToolBatch', 'Stop', 'StopFailure', 'Interrupt', 'SessionEnd'];
const IDS_KEPT = 1000;
const DIALOG_WITHIN_MS = 1500;
const POLL_MS = 100;

function remember(ids: Set<string>, id: string): void {
  ids.add(id);
  const [oldest = ''] = ids;
  if (ids.size > IDS_KEPT) ids.delete(oldest);
}

async function dialogAppears(payload: Payload, pid: number): Promise<boolean> {
  for (const deadline = performance.now() + DIALOG_WITHIN_MS; performance.now() < deadline; await sleep(POLL_MS)) {
    const state = readStateFile(pid, textAt(payload, 'session_id'), textAt(payload, 'transcript_path'));
    if (state === 'dialog') return true;
  }
  return false;
}

/**
 * Reads Claude's permission requests from its hooks. While a background subagent's hook waits for a decision, Claude
 * shows no dialog of its own, so Codemux never keeps such a hook waiting. A permission request does not say whether its
 * subagent is in the background. Codemux infers that from the main thread's tool call that started the subagent: the
 * call returns at once for a background subagent, and stays open for a foreground one. If that call came before the
 * app started, only a dialog on Claude's screen shows that the subagent is in the foreground.
 */
export class ClaudeRequestReader implements RequestReader {
  /** For each session, the main thread's tool calls that are waiting for a subagent. */
  private readonly awaited = new Map<string, Set<string>>();
  private readonly inBackground = new Set<string>();
  /** The sessions whose main thread has sent an event since the app started. */
  private readonly followed = new Set<string>();

  observe(payload: Payload): void {
    const [event, session, subagent, tool, call] = [
      'hook_event_name',
      'session_id',
      'agent_id',
      'tool_name',
      'tool_use_id',
    ].map((path) => textAt(payload, path) ?? '') as [string, string, string, string, string];
    const launched = SUBAGENT_TOOLS.includes(tool) && textAt(payload, 'tool_response.agentId');
    if (launched) remember(this.inBackground, launched);
    if (subagent) return void (this.mayAwaitSubagent(session) || remember(this.inBackground, subagent));
    // A notification comes at any dialog, and so does not show what the main thread is doing.
    if (event === 'Notification') return;

    remember(this.followed, session);
    const calls = this.awaited.get(session) ?? new Set();
    if (SUBAGENT_TOOLS.includes(tool) && event === 'PreToolUse') calls.add(call);
    if (event.startsWith('PostToolUse')) calls.delete(call);
    if (calls.size === 0 || EVENTS_ENDING_ALL_CALLS.includes(event)) this.awaited.delete(session);
    else this.awaited.set(session, calls);
  }

  async read(raw: Payload, _summary: string, pid: number | null): Promise<Exchange | null> {
    const { hook_event_name, tool_name: tool, tool_input: input, agent_id, cwd } = payloadSchema.parse(raw);
    if (hook_event_name !== 'PermissionRequest' || !tool || !input) return null;
    const request = { tool, input, cwd, suggestions: raw.permission_suggestions };
    const session = textAt(raw, 'session_id') ?? '';
    if (agent_id && !this.followed.has(session) && !(pid && (await dialogAppears(raw, pid)))) return null;
    return {
      askings: askingsOf(request, readForDiff),
      decide: (answers) => hookOutput(decisionOf(request, answers)),
      mayWait: () => !agent_id || (this.mayAwaitSubagent(session) && !this.inBackground.has(agent_id)),
    };
  }

  private mayAwaitSubagent(session: string): boolean {
    return this.awaited.has(session) || !this.followed.has(session);
  }
}
