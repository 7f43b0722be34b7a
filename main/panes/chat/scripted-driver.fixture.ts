// Stands in for chat-drivers.ts. The test speaks for each driver through its `context`.
import { vi } from 'vitest';

export const runs = [];

export const loadChatDriver = async () => async (context) => {
  const [prompt, answer, close] = [vi.fn(), vi.fn(), vi.fn()];
  const [interrupt, stop, configure, steer] = [true, true, true, true].map((result) => vi.fn(async () => result));
  runs.push({ context, prompt, answer, close, interrupt, stop, configure, steer });
  return runs.at(-1);
};
