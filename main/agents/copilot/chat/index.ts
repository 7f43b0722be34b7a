// GitHub Copilot's ACP dialect. Copilot sends its errors, and its subagents' steps, as if they were the main thread's
// text and calls.
import type { SessionUpdate } from '@agentclientprotocol/sdk';
import * as z from 'zod';
import { LogTail } from '../../../system/log-tail';
import { acpDriver } from '../../shared/chat/acp';
import { isOver } from '../../shared/chat/acp/calls';
import { chunkText, type MakeDialect } from '../../shared/chat/acp/dialect';
import { eventLogOf } from '../adapter';

const ERROR = 'Error: ';
const taskSchema = z.object({ agent_type: z.string(), description: z.string() });
const subagentsCallSchema = z.object({ 'github.com/copilot': z.object({ agentId: z.string() }) });

const dialect: MakeDialect = ({ env }) => {
  const tasks = new Set<string>();
  /** Text that looks like an error message. It is held back, and counts as an error only if the turn ends with it. */
  let held: SessionUpdate[] = [];
  let isMidMessage = false;
  let log: LogTail | undefined;

  return {
    signIn: 'copilot login',
    async opened(sessionId) {
      log = new LogTail(eventLogOf(sessionId, env), () => {});
    },
    // Over ACP the fill is only Copilot's estimate. Its event log has the model's own counts.
    usageOf: ({ window }) => ({ window }),
    close: () => log?.close(),
    rewrite(update) {
      if (!/^(agent|user|tool)_/.test(update.sessionUpdate)) return [update];
      const isSpeech = update.sessionUpdate.startsWith('agent_');
      if (isSpeech && tasks.size > 0) return [];
      const text = chunkText(update, 'agent_message_chunk');
      // Copilot sends a real error in one chunk. When the model itself writes "Error: ", the text mostly comes token by
      // token.
      const mayBeError = text.startsWith(ERROR) && (!isMidMessage || /^Error: \d{3} /.test(text));
      const earlier = held;
      held = mayBeError ? [update] : [];
      isMidMessage = text !== '';
      return mayBeError ? earlier : [...earlier, update];
    },
    read(call) {
      if (subagentsCallSchema.safeParse(call._meta).success) return { hidden: true };
      const subagent = taskSchema.safeParse(call.rawInput).data?.description;
      if (subagent && !isOver(call)) tasks.add(call.toolCallId);
      else tasks.delete(call.toolCallId);
      return { subagent };
    },
    explainPermission({ _meta }) {
      const agentId = subagentsCallSchema.safeParse(_meta).data?.['github.com/copilot'].agentId;
      // `agentId` cannot be matched to the tool call that started the subagent, so the subagent can be identified only
      // when no other is running.
      const [task] = tasks;
      return { subagent: agentId && (tasks.size === 1 ? task : agentId) };
    },
    endTurn() {
      const last = held.pop();
      // Copilot writes its event log before it replies, and the log distinguishes the model's text from an error.
      const ending = log?.read().findLast(({ type }) => type === 'assistant.message' || type === 'session.error');
      tasks.clear();
      isMidMessage = false;
      if (!last) return {};
      if (ending?.type === 'assistant.message') return { held: [last] };
      return { cause: chunkText(last, 'agent_message_chunk').slice(ERROR.length) };
    },
  };
};

export const startChat = acpDriver(dialect);
