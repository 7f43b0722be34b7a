// Stands in for chat-drivers.ts. The test speaks for each driver through its `context`.
import { vi } from 'vitest';

export const runs = [];
/** What each driver emits as it starts. */
export const startEvents = [];

export const loadChatDriver = async () => async (context) => {
  const [prompt, answer, close] = [vi.fn(), vi.fn(), vi.fn()];
  const [interrupt, stop, configure, steer] = [true, true, true, true].map((result) => vi.fn(async () => result));
  for (const event of startEvents) context.emit(event);
  runs.push({ context, prompt, answer, close, interrupt, stop, configure, steer });
  return runs.at(-1);
};
