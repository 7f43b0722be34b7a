import { type Payload, textAt } from '../shared/payload';
import { type Exchange, hookOutput, type RequestReader } from '../shared/request-reader';
import { askingsOf, decisionOf } from './asking';
import { payloadSchema } from './payload';
import { readForDiff } from './read-for-diff';

const SUBAGENT_TOOLS = ['Agent', 'Task'];
const EVENTS_ENDING_ALL_CALLS = ['PostToolBatch', 'Stop', 'StopFailure', 'Interrupt', 'SessionEnd'];
const SUBAGENTS_KEPT = 1000;

/**
 * Reads Claude's permission requests from its hooks. While a background subagent's hook waits for a decision, Claude
 * shows no dialog of its own, so Codemux never keeps such a hook waiting. A permission request does not say whether its
 * subagent is in the background. Codemux infers that from the main thread's tool call that started the subagent: the
 * call returns at once for a background subagent, and stays open for a foreground one.
 */
export class ClaudeRequestReader implements RequestReader {
  /** For each session, the main thread's tool calls that are waiting for a subagent. */
  private readonly awaited = new Map<string, Set<string>>();
  private readonly inBackground = new Set<string>();

  observe(payload: Payload): void {
    const [event, session, subagent, tool, call] = [
      'hook_event_name',
      'session_id',
      'agent_id',
      'tool_name',
      'tool_use_id',
    ].map((path) => textAt(payload, path) ?? '') as [string, string, string, string, string];
    const launched = SUBAGENT_TOOLS.includes(tool) && textAt(payload, 'tool_response.agentId');
    if (launched) this.markAsBackground(launched);
    if (subagent) return void (this.awaited.has(session) || this.markAsBackground(subagent));

    const calls = this.awaited.get(session) ?? new Set();
    if (SUBAGENT_TOOLS.includes(tool) && event === 'PreToolUse') calls.add(call);
    if (event.startsWith('PostToolUse')) calls.delete(call);
    if (calls.size === 0 || EVENTS_ENDING_ALL_CALLS.includes(event)) this.awaited.delete(session);
    else this.awaited.set(session, calls);
  }

  read(raw: Payload): Exchange | null {
    const { hook_event_name, tool_name: tool, tool_input: input, agent_id, cwd } = payloadSchema.parse(raw);
    if (hook_event_name !== 'PermissionRequest' || !tool || !input) return null;
    const request = { tool, input, cwd, suggestions: raw.permission_suggestions };
    const session = textAt(raw, 'session_id') ?? '';
    return {
      askings: askingsOf(request, readForDiff),
      decide: (answers) => hookOutput(decisionOf(request, answers)),
      mayWait: () => !agent_id || (this.awaited.has(session) && !this.inBackground.has(agent_id)),
    };
  }

  private markAsBackground(subagent: string): void {
    this.inBackground.add(subagent);
    const [oldest = ''] = this.inBackground;
    if (this.inBackground.size > SUBAGENTS_KEPT) this.inBackground.delete(oldest);
  }
}
