// Qwen Code's ACP dialect. Qwen asks its questions as permission requests, and starts turns of its own.
import type { PermissionOption, SessionUpdate } from '@agentclientprotocol/sdk';
import * as z from 'zod';
import { acpDriver } from '../../shared/chat/acp';
import { BackgroundCommands } from '../../shared/chat/acp/background-commands';
import { type Call, textOf } from '../../shared/chat/acp/calls';
import type { CallDisplay, MakeDialect } from '../../shared/chat/acp/dialect';
import { choiceAsking, optionsQuestionSchema, pickedIn } from '../../shared/choices';
import { textAt } from '../../shared/payload';
import { sumAt } from '../../shared/usage';

const BACKGROUND_PID = /^Background shell started\.\nid: \w+\npid: (\d+)/;
/** The name of an option that saves a rule ends with that rule. */
const SAVED_RULE = /^Always Allow (in project|for user): (.+)/s;

const questionsSchema = z.object({
  questions: z.array(optionsQuestionSchema.extend({ multiSelect: z.boolean().optional() })).min(1),
});
const ownTurnSchema = z.object({ reason: z.string().optional() });

const toolOf = (call: Call) => textAt(call, '_meta.toolName');

function scopeOf({ optionId, name }: PermissionOption, call: Call): string | undefined {
  const [, where, rule] = SAVED_RULE.exec(name) ?? [];
  if (rule)
    return `${rule}, now and in later sessions, ${where === 'for user' ? 'in every project' : 'in this project'}`;
  return optionId === 'proceed_always' && call.kind === 'edit'
    ? 'Switches to Auto Edit: every edit, for this session'
    : undefined;
}

function displayOf(call: Call): CallDisplay {
  if (toolOf(call) === 'agent') return { subagent: textAt(call, 'rawInput.description') ?? 'Subagent' };
  // A subagent's own calls get no cards.
  return { hidden: !!textAt(call, '_meta.parentToolCallId') };
}

const dialect: MakeDialect = ({ emit }, requests) => {
  const background = new BackgroundCommands(emit);
  let agentPid: number | undefined;
  let replies = 0;
  const run = Date.now();
  let isInOwnTurn = false;

  async function askQuestions({ questions }: z.infer<typeof questionsSchema>, signal: AbortSignal) {
    const askings = questions.map((question) => choiceAsking(question, { multiple: question.multiSelect }));
    const given = await requests.askEach(askings, { signal });
    if (!given) return { outcome: { outcome: 'cancelled' as const } };
    const answers = { ...questions.map((question, index) => pickedIn(question, given[index]).join(', ')) };
    return { outcome: { outcome: 'selected' as const, optionId: 'proceed_once' }, answers };
  }

  /** Qwen begins a turn when a background task ends. It announces that too early: the user's turn may still be open. */
  function followOwnTurn(update: SessionUpdate): void {
    if (isInOwnTurn || !textAt(update, '_meta.backgroundTurn.turnId')) return;
    isInOwnTurn = true;
    requests.cancelled = false;
    emit({ type: 'turnStarted' });
  }

  /** Each reply of the model is followed by an empty chunk that carries its token counts. */
  function reportUsage(update: SessionUpdate): void {
    const input = sumAt(update, '_meta.usage.inputTokens');
    if (input === undefined) return;
    const [output, cached] = ['outputTokens', 'cachedReadTokens'].map((name) => sumAt(update, `_meta.usage.${name}`));
    const context = textAt(update, '_meta.parentToolCallId') ? undefined : input;
    emit({ type: 'usage', context, part: { id: `${run} ${++replies}`, input, output, cached } });
  }

  return {
    wantsRawFileUris: true,
    spawned({ pid }) {
      agentPid = pid;
    },
    extend(app) {
      app.onNotification('_qwencode/end_turn', ownTurnSchema, ({ params: { reason } }) => {
        if (isInOwnTurn) emit({ type: 'turnEnded', outcome: reason === 'cancelled' ? 'interrupted' : 'finished' });
        isInOwnTurn = false;
      });
    },
    rewrite(update) {
      followOwnTurn(update);
      reportUsage(update);
      return [update];
    },
    endTurn() {
      isInOwnTurn = false;
      return {};
    },
    read: displayOf,
    askInstead(toolCall, signal) {
      const input = toolOf(toolCall) === 'ask_user_question' && questionsSchema.safeParse(toolCall.rawInput).data;
      return input ? askQuestions(input, signal) : null;
    },
    explainPermission: (call) => ({
      scopeOf: (option) => scopeOf(option, call),
      subagent: textAt(call, '_meta.parentToolCallId') ?? undefined,
    }),
    ended(call) {
      const pid = call.kind === 'execute' && Number(textOf(call).match(BACKGROUND_PID)?.[1]);
      if (pid) void background.follow(call, pid, agentPid);
    },
    stop: (id) => background.stop(id),
    close: () => background.close(),
  };
};

export const startChat = acpDriver(dialect);
