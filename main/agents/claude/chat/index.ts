// Claude Code as a chat: the user's own `claude`, with the user's settings, driven through the Agent SDK.
import { Readable } from 'node:stream';
import type { HookCallback, SDKUserMessage } from '@anthropic-ai/claude-agent-sdk/core';
import { commandIn } from '../../../../protocol/prompt-syntax';
import type { Driver, DriverContext, DriverPrompt, StartDriver } from '../../shared/chat/driver';
import { Choices } from './choices';
import { Conversation } from './conversation';
import { spawnerFor } from './process';
import { Requests } from './requests';
import { commandOptions } from './slash-commands';
import { type ProjectSettings, projectSettingsFor } from './trust';

const SESSION_GONE = /No conversation found/;

export const startChat: StartDriver = async (context) => {
  const project = projectSettingsFor(context);
  try {
    return await start(context, project);
  } catch (error) {
    if (!context.resume || !SESSION_GONE.test((error as Error).message)) throw error;
    context.emit({ type: 'notice', text: `${context.label} no longer has this session, so a new one begins.` });
    return start({ ...context, resume: null }, project);
  }
};

async function start(context: DriverContext, { root, sources, rules }: ProjectSettings): Promise<Driver> {
  const { query } = await import('./sdk');
  const prompts = new Readable({ objectMode: true, read() {} });
  const requests = new Requests(context, root);
  const spawner = spawnerFor(context);
  const noteSchedule: HookCallback = async (input) => {
    if (input.hook_event_name === 'Stop')
      context.emit({ type: 'scheduled', hasPrompts: !!input.session_crons?.length });
    return {};
  };
  const session = query({
    prompt: prompts,
    options: {
      pathToClaudeCodeExecutable: context.program,
      spawnClaudeCodeProcess: spawner.spawn,
      cwd: context.cwd,
      env: { ...context.env, CLAUDE_CODE_ENTRYPOINT: 'sdk-ts', CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS: '1' },
      resume: context.resume ?? undefined,
      model: context.model ?? undefined,
      systemPrompt: { type: 'preset', preset: 'claude_code' },
      settingSources: sources,
      ...(rules.length > 0 && { settings: { permissions: { allow: rules } } }),
      includePartialMessages: true,
      canUseTool: requests.ask,
      onElicitation: requests.askForm,
      hooks: { PreToolUse: [{ hooks: [requests.noteCall] }], Stop: [{ hooks: [noteSchedule] }] },
    },
  });
  const choices = new Choices(context, session);
  const conversation = new Conversation(context, session, choices, requests);
  let isClosed = false;

  function close(): void {
    isClosed = true;
    prompts.push(null);
    session.close();
  }

  function giveUp({ message }: Error): void {
    // If Claude has exited, the chat reports that itself.
    if (isClosed || !spawner.isAlive()) return;
    context.emit({ type: 'broken', cause: `Codemux cannot follow ${context.label}: ${message}` });
  }

  async function follow(): Promise<void> {
    for await (const message of session) {
      // Leaving the loop would make the SDK end the process, and the chat would report that exit instead of this error.
      try {
        if (!isClosed) conversation.take(message);
      } catch (error) {
        giveUp(error as Error);
      }
    }
  }

  try {
    const offer = await Promise.race([session.initializationResult(), spawner.invalidOutput]);
    context.emit(commandOptions(offer.commands));
    await choices.begin(offer);
  } catch (error) {
    close();
    throw new Error(`${context.label} could not start: ${(error as Error).message}`);
  }
  follow().catch(giveUp);

  return {
    prompt(prompt) {
      conversation.prompted();
      if (commandIn(prompt.text)) choices.commandSent();
      prompts.push(userMessage(prompt));
    },
    // Claude reads the message after its current step, or else in a turn of its own, and is not idle until then.
    async steer(prompt) {
      prompts.push(userMessage(prompt));
      return true;
    },
    answer: (id, answer) => requests.answer(id, answer),
    interrupt: () => conversation.interrupt(),
    stop: (id) => conversation.stop(id),
    configure: (choice) => choices.configure(choice),
    close,
  };
}

function userMessage({ text, images }: DriverPrompt): SDKUserMessage {
  const pictures = images.map(
    ({ type, data }) => ({ type: 'image', source: { type: 'base64', media_type: type, data } }) as const,
  );
  // The API refuses an empty block of text.
  const content = images.length === 0 ? text : [...pictures, ...(text ? [{ type: 'text', text } as const] : [])];
  return { type: 'user', message: { role: 'user', content }, parent_tool_use_id: null };
}
