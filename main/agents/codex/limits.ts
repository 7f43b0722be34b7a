// Codex's usage limits. Codex reports how full each rate-limit window is, but its failed turn has no reset time.
import { type LimitSource, resetFromSeconds } from '../shared/limits';
import { type Payload, textAt, valuesAt } from '../shared/payload';

/** The rollout and the app server spell a window's fields differently. */
const WINDOW_FIELDS = {
  rollout: { used: 'used_percent', resets: 'resets_at' },
  server: { used: 'usedPercent', resets: 'resetsAt' },
};

/** When the last of the full windows resets, since work cannot go on before that. Null if none is full, or one has no time. */
export function resetOfFullWindows(payload: Payload, path: string, format: keyof typeof WINDOW_FIELDS): number | null {
  const { used, resets } = WINDOW_FIELDS[format];
  const times = ['primary', 'secondary']
    .filter((window) => Number(valuesAt(payload, `${path}.${window}.${used}`)[0]) >= 100)
    .map((window) => resetFromSeconds(valuesAt(payload, `${path}.${window}.${resets}`)[0]));
  return times.length > 0 && times.every((time) => time !== null) ? Math.max(...times) : null;
}

export const codexLimits: LimitSource = {
  readLine(before, line) {
    switch (line.type === 'event_msg' && textAt(line, 'payload.type')) {
      case 'task_started':
        return { limit: null };
      case 'token_count':
        return { ...before, resetsAt: resetOfFullWindows(line, 'payload.rate_limits', 'rollout') ?? before.resetsAt };
      case 'task_complete': {
        const isLimit = textAt(line, 'payload.error.codex_error_info') === 'usage_limit_exceeded';
        return { limit: isLimit ? { resetsAt: before.resetsAt ?? null } : null };
      }
      default:
        return before;
    }
  },
};
