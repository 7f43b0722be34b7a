// Gemini CLI's ACP dialect. Gemini reports retries, mode changes and background commands only in its text.
import { randomUUID } from 'node:crypto';
import { RequestError } from '@agentclientprotocol/sdk';
import { acpDriver } from '../../shared/chat/acp';
import { BackgroundCommands } from '../../shared/chat/acp/background-commands';
import { textOf } from '../../shared/chat/acp/calls';
import { chunkText, type MakeDialect } from '../../shared/chat/acp/dialect';
import { sumAt } from '../../shared/usage';
import { explainPermission } from './permission';

const SIGN_IN_PROMPT = 'Please visit the following URL to authorize';
const MODE = /^\[MODE_UPDATE\] (\w+)$/;
const RETRY = /^\[Retry \d+\/\d+\] (.*)\. Retrying in \d+s\.\.\.$/s;
const BACKGROUND = /^Command (?:moved to|is running in) background\W+PID: (\d+)/;

const dialect: MakeDialect = ({ emit, cwd }) => {
  const background = new BackgroundCommands(emit);
  let agentPid: number | undefined;
  let stopListening = () => {};

  return {
    // When its Google sign-in has expired, Gemini would open a browser. With this variable it prints a URL and waits.
    env: { NO_BROWSER: 'true' },
    wantsRawFileUris: true,
    spawned({ pid, stdout }, failStart) {
      agentPid = pid;
      const listen = (data: Buffer) => data.includes(SIGN_IN_PROMPT) && failStart(RequestError.authRequired());
      stdout.on('data', listen);
      stopListening = () => stdout.off('data', listen);
    },
    opened: async () => stopListening(),
    rewrite(update) {
      const currentModeId = chunkText(update, 'agent_message_chunk').match(MODE)?.[1];
      if (currentModeId) return [{ sessionUpdate: 'current_mode_update', currentModeId }];
      const cause = chunkText(update, 'agent_thought_chunk').match(RETRY)?.[1];
      if (cause) emit({ type: 'retrying', cause });
      return cause ? [] : [update];
    },
    usageOfTurn(usage) {
      const at = (...names: string[]) => sumAt({ usage }, ...names.map((name) => `usage.${name}`));
      const [input, cached, output] = [at('inputTokens'), at('cachedReadTokens'), at('outputTokens', 'thoughtTokens')];
      return { part: { id: randomUUID(), input, cached, output } };
    },
    read: ({ toolCallId, title }) => (toolCallId.startsWith('invoke_agent__') ? { subagent: title ?? 'Subagent' } : {}),
    explainPermission: (call) => explainPermission(call, cwd),
    ended(call) {
      const pid = call.kind === 'execute' && Number(textOf(call).match(BACKGROUND)?.[1]);
      if (pid) void background.follow(call, pid, agentPid);
    },
    stop: (id) => background.stop(id),
    close: () => background.close(),
  };
};

export const startChat = acpDriver(dialect);
