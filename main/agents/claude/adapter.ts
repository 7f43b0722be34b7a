import { readFileSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import type { Adapter, FileState } from '../adapter';
import { plainReport } from '../program-reports';
import { happeningsOf } from './hooks';
import { payloadSchema, redact } from './payload';

/** Claude calls itself working while only shells and monitors run, and says which in the report's message. */
const ONLY_MONITORS = /^(\d+ (shell|monitor)s?(,? and |, | · | )?)+still running$/;
const TITLE = /^(?:([◐◑◒◓\u2800-\u28ff])|(✳))?\s*(.*)$/su;

const sessionFileSchema = z.object({ sessionId: z.string(), status: z.string() });
const FILE_STATES = new Map<string, FileState>([
  ['busy', 'busy'],
  ['idle', 'idle'],
  ['waiting', 'dialog'],
  ['shell', 'watching'],
]);

export const claudeAdapter: Adapter = {
  hook({ payload: raw, env }) {
    const payload = payloadSchema.safeParse(raw).data;
    const happenings = payload && happeningsOf(payload);
    if (!payload || !happenings) return null;
    return {
      event: payload.hook_event_name,
      session: {
        id: payload.session_id ?? '',
        instance: env.CLAUDE_PID || null,
        headless: env.CLAUDE_CODE_ENTRYPOINT?.startsWith('sdk') ?? false,
        transcript: payload.transcript_path ?? null,
      },
      happenings,
      pid: /^[1-9]\d{0,8}$/.test(env.CLAUDE_PID ?? '') ? Number(env.CLAUDE_PID) : null,
      output: payload.tool_response?.stdout ?? null,
      redacted: { payload: redact(payload), env },
    };
  },

  rootReport(root) {
    const report = plainReport(root);
    return root.state === 'working' && ONLY_MONITORS.test(root.message ?? '')
      ? { ...report, state: 'watching' }
      : report;
  },

  title(title) {
    const [, spinner, star, name] = title.match(TITLE) ?? [];
    return { hint: spinner ? 'busy' : star ? 'quiet' : null, name: name && name !== 'Claude Code' ? name : null };
  },

  stateFile(pid, { id, transcript }) {
    if (!transcript) return null;
    // A transcript is <config>/projects/<project>/<session>.jsonl, wherever this process keeps its config.
    const file = path.resolve(transcript, '../../../sessions', `${pid}.json`);
    try {
      const { sessionId, status } = sessionFileSchema.parse(JSON.parse(readFileSync(file, 'utf8')));
      return (sessionId === id && FILE_STATES.get(status)) || null;
    } catch {
      // The file is Claude's own business: it may be absent, half written or of a new shape.
      return null;
    }
  },
};
