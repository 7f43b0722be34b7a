// Codex says nothing of a command that goes on as a background terminal: its call just never returns.
import type { Adapter, Job } from './adapter';
import { textAt } from './payload';

export const codexAdapter: Adapter = {
  listen() {
    const unreturned = new Map<string, Job>();

    return ({ event, payload, session, happenings }) => {
      const id = textAt(payload, 'tool_use_id') ?? '';
      const command = payload.tool_name === 'Bash' && textAt(payload, 'tool_input.command');
      const subagent = textAt(payload, 'agent_id');
      if (event === 'PreToolUse' && command) {
        unreturned.set(id, { id, command, env: { CODEX_THREAD_ID: subagent ?? session ?? '' } });
      }
      if (event === 'PostToolUse') unreturned.delete(id);

      // A subagent that is closed in mid-turn does not stop by itself.
      const closed = event === 'PostToolUse' && payload.tool_name === 'close_agent';
      const target = closed && textAt(payload, 'tool_input.target', 'tool_input.id');
      if (target) return { happenings: [...happenings, { type: 'taskEnded', id: target }] };

      if (subagent || (event !== 'Stop' && event !== 'Interrupt')) return { happenings };
      const jobs = [...unreturned.values()];
      unreturned.clear();
      return { happenings, jobs };
    };
  },
};
