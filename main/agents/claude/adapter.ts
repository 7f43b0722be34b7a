import { readFileSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import type { Adapter, FileState, Hook } from '../shared/adapter';
import { textAt } from '../shared/payload';
import { plainReport } from '../shared/program-reports';
import { daemonSession, launchArgs } from './daemon-session';
import { signalsOf } from './hooks';
import { limitInMessage, withLimitSignals } from './limits';
import { payloadSchema } from './payload';

/** Claude reports `working` even when only shells and monitors run. The report's message then lists them. */
const ONLY_MONITORS = /^(\d+ (shell|monitor)s?(,? and |, | · | )?)+still running$/;

const sessionFileSchema = z.object({ sessionId: z.string(), status: z.string() });
const FILE_STATES = new Map<string, FileState>([
  ['busy', 'busy'],
  ['idle', 'idle'],
  ['waiting', 'dialog'],
  ['shell', 'watching'],
]);

/**
 * Other agents run the hooks in Claude's settings too, and Codemux may not know their processes. Claude always names a
 * transcript, which Continue and Cursor do not have. Grok Build and Copilot have marks of their own.
 */
function isFromAnotherAgent({ payload, env }: Hook): boolean {
  const lacksTranscript = 'transcript_path' in payload && !payload.transcript_path;
  const hasOtherFields = ['cursor_version', 'hookEventName', 'sessionId'].some((field) => field in payload);
  return lacksTranscript || hasOtherFields || (!!env.COPILOT_CLI && !env.CLAUDE_CODE_ENTRYPOINT);
}

export function readStateFile(pid: number, id: string | null, transcript: string | null): FileState | null {
  if (!transcript) return null;
  // A transcript is <config>/projects/<project>/<session>.jsonl, wherever this process keeps its config.
  const file = path.resolve(transcript, '../../../sessions', `${pid}.json`);
  try {
    const { sessionId, status } = sessionFileSchema.parse(JSON.parse(readFileSync(file, 'utf8')));
    return (sessionId === id && FILE_STATES.get(status)) || null;
  } catch {
    // The file is internal to Claude: it may be missing, half written, or in a new format.
    return null;
  }
}

const isHeadless = (env: Record<string, string>) => env.CLAUDE_CODE_ENTRYPOINT?.startsWith('sdk');

export const claudeAdapter: Adapter = {
  daemonSession,
  launchArgs,

  read(hook) {
    const { env, signals } = hook;
    const payload = payloadSchema.safeParse(hook.payload).data;
    if (!payload || isFromAnotherAgent(hook)) return { signals: [] };
    return {
      signals: withLimitSignals(signals.length > 0 ? signals : signalsOf(payload), hook.payload),
      headless: isHeadless(env),
      pid: /^[1-9]\d{0,8}$/.test(env.CLAUDE_PID ?? '') ? Number(env.CLAUDE_PID) : undefined,
    };
  },

  dialogText: ({ message }) => (message === 'dialog open' ? 'A dialog is open in its terminal' : undefined),

  rootReport(root) {
    const report = plainReport(root);
    if (root.state === 'error') return { ...report, limit: limitInMessage(root.message) };
    return root.state === 'working' && ONLY_MONITORS.test(root.message ?? '')
      ? { ...report, state: 'watching' }
      : report;
  },

  stateFile: (pid, { id, transcript }) => readStateFile(pid, id, transcript),

  dialogDuring(hook, pid) {
    const { payload, env } = hook;
    if (isHeadless(env) || isFromAnotherAgent(hook)) return 'never';
    const state = readStateFile(pid, textAt(payload, 'session_id'), textAt(payload, 'transcript_path'));
    // Without the file, a subagent is taken to be in the background, where a waiting hook hides its dialog.
    return (state ? state === 'dialog' : !payload.agent_id) ? 'shown' : 'absent';
  },
};
