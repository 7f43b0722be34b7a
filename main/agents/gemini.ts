import { asDetail } from '../../protocol/text';
import type { Adapter } from './adapter';
import { textAt } from './payload';

const BACKGROUNDED = /^Command (?:moved to|is running in) background\W+PID: (\d{1,9})/;
const MAX_CHUNK_CHARS = 2000;

/** Gemini appends the last streamed chunk of its reply a second time. */
function withoutEcho(reply: string): string {
  for (let length = Math.min(MAX_CHUNK_CHARS, reply.length >> 1); length > 1; length--) {
    const rest = reply.slice(0, -length);
    if (rest.endsWith(reply.slice(-length))) return rest;
  }
  return reply;
}

export const geminiAdapter: Adapter = {
  listen:
    () =>
    ({ event, payload, happenings }) => {
      // Unlike its title, this does not come while the dialog about trusting the folder is up.
      if (event === 'SessionStart') return { happenings: [...happenings, { type: 'hinted', hint: 'open' }] };
      if (event === 'AfterAgent') {
        const message = asDetail(withoutEcho(textAt(payload, 'prompt_response') ?? '')) || null;
        return { happenings: happenings.map((one) => (one.type === 'turnEnded' ? { ...one, message } : one)) };
      }
      const pid = textAt(payload, 'tool_response.returnDisplay')?.match(BACKGROUNDED)?.[1];
      const command = textAt(payload, 'tool_input.command');
      if (!pid || !command) return { happenings };
      const description = textAt(payload, 'tool_input.description');
      return { happenings, jobs: [{ id: `job ${pid}`, command, description, pid: Number(pid) }] };
    },
};
