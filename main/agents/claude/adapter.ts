import { readFileSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import type { Adapter, FileState } from '../shared/adapter';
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

export const claudeAdapter: Adapter = {
  daemonSession,
  launchArgs,

  read({ payload: raw, env, signals }) {
    const payload = payloadSchema.safeParse(raw).data;
    // Cursor and Copilot run the hooks in Claude's settings too.
    if (!payload || 'cursor_version' in raw || (env.COPILOT_CLI && !env.CLAUDE_CODE_ENTRYPOINT)) return { signals: [] };
    return {
      signals: withLimitSignals(signals.length > 0 ? signals : signalsOf(payload), raw),
      headless: env.CLAUDE_CODE_ENTRYPOINT?.startsWith('sdk'),
      pid: /^[1-9]\d{0,8}$/.test(env.CLAUDE_PID ?? '') ? Number(env.CLAUDE_PID) : undefined,
    };
  },

  rootReport(root) {
    const report = plainReport(root);
    if (root.state === 'error') return { ...report, limit: limitInMessage(root.message) };
    return root.state === 'working' && ONLY_MONITORS.test(root.message ?? '')
      ? { ...report, state: 'watching' }
      : report;
  },

  stateFile(pid, { id, transcript }) {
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
  },
};
