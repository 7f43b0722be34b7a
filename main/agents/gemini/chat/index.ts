// Gemini CLI's ACP dialect. Gemini reports retries, mode changes and background commands only in its text.
import { randomUUID } from 'node:crypto';
import { RequestError } from '@agentclientprotocol/sdk';
import {
  descendantsOf,
  endProcesses,
  isAlive,
  type ProcessRef,
  READS_ARE_LIVE,
  refreshProcesses,
} from '../../../system/processes';
import { acpDriver } from '../../shared/chat/acp';
import { type Call, commandOf, textOf } from '../../shared/chat/acp/calls';
import { chunkText, type MakeDialect } from '../../shared/chat/acp/dialect';
import { sumAt } from '../../shared/usage';
import { explainPermission } from './permission';

const SIGN_IN_PROMPT = 'Please visit the following URL to authorize';
const MODE = /^\[MODE_UPDATE\] (\w+)$/;
const RETRY = /^\[Retry \d+\/\d+\] (.*)\. Retrying in \d+s\.\.\.$/s;
const BACKGROUND = /^Command (?:moved to|is running in) background\W+PID: (\d+)/;
const CHECK_EVERY_MS = 1000;

const dialect: MakeDialect = ({ emit, cwd }) => {
  const jobs = new Map<string, { process: ProcessRef; timer: NodeJS.Timeout }>();
  let agentPid: number | undefined;
  let stopListening = () => {};

  async function followJob(call: Call, pid: number): Promise<void> {
    const id = call.toolCallId;
    if (!READS_ARE_LIVE) await refreshProcesses();
    // Any command could print that text, and a sandbox has its own pids, so the process must be a descendant of Gemini.
    const process = agentPid && descendantsOf(agentPid).find((descendant) => descendant.pid === pid);
    if (!process || jobs.has(id)) return;
    // Gemini does not report when the command ends, so poll.
    const timer = setInterval(() => isAlive(process) || endJob(id, 'done'), CHECK_EVERY_MS).unref();
    jobs.set(id, { process, timer });
    emit({ type: 'tool', id, state: 'background', output: '' });
    emit({ type: 'backgroundStarted', id, description: commandOf(call), command: commandOf(call) });
  }

  function endJob(id: string, state: 'done' | 'stopped'): void {
    clearInterval(jobs.get(id)?.timer);
    if (!jobs.delete(id)) return;
    emit({ type: 'tool', id, state });
    emit({ type: 'backgroundEnded', id });
  }

  return {
    // When its Google sign-in has expired, Gemini would open a browser. With this variable it prints a URL and waits.
    env: { NO_BROWSER: 'true' },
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
      if (pid) void followJob(call, pid);
    },
    async stop(id) {
      const job = jobs.get(id);
      if (!job) return false;
      clearInterval(job.timer);
      await refreshProcesses();
      const survivors = await endProcesses([job.process, ...descendantsOf(job.process.pid)]);
      if (survivors.length === 0) endJob(id, 'stopped');
      return survivors.length === 0;
    },
    close() {
      for (const { timer } of jobs.values()) clearInterval(timer);
    },
  };
};

export const startChat = acpDriver(dialect);
