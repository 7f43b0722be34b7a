import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { MINUTE, SECOND, working } from '../../status/test-pane.fixture';
import { tempFolder } from '../../system/temp.fixture';
import { Transcripts } from './transcripts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Claude's first turn has hit a limit, and Claude has not yet created its transcript. */
function atFirstLimit() {
  const file = path.join(tempFolder(), 'project', 'A.jsonl');
  const failure = { last_assistant_message: "You've hit your limit", transcript_path: file };
  const scripted = working().hook('StopFailure', failure);
  const transcripts = new Transcripts();
  transcripts.follow({
    kind: 'terminal',
    get state() {
      return scripted.state;
    },
    tell: (_, { type, ...fields }) => scripted.tell(type, fields),
  });
  return { file, scripted, transcripts };
}

test('a limit gets its time from a transcript that is created after the failure', async () => {
  const { file, scripted, transcripts } = atFirstLimit();
  const refusal = { isApiErrorMessage: true, apiError: 'usage_limit_reached', quotaLimits: { resetsAt: 2e9 } };
  mkdirSync(path.dirname(file));
  writeFileSync(file, `${JSON.stringify({ type: 'assistant', ...refusal })}\n`);
  await vi.advanceTimersByTimeAsync(SECOND);
  expect(scripted.shown.limit.resets_at).toBe(2e12);
  expect(vi.getTimerCount()).toBe(0);
  transcripts.close();
});

test('a transcript that never comes is not looked for without end', async () => {
  atFirstLimit();
  await vi.advanceTimersByTimeAsync(MINUTE);
  expect(vi.getTimerCount()).toBe(0);
});
