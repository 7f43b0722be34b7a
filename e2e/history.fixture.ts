// A puppet that keeps a transcript, as Claude Code does.
import { appendFileSync } from 'node:fs';
import { puppet } from './harness/puppet';

let serial = 0;

export function transcriptLine(type, text, at = Date.now()) {
  const uuid = `message-${++serial}`;
  const message = type === 'user' ? { content: text } : { id: uuid, content: [{ type: 'text', text }] };
  return `${JSON.stringify({ type, message, uuid, timestamp: new Date(at).toISOString() })}\n`;
}

export async function speaker(codemux, pane) {
  const agent = await puppet(codemux, pane);
  let fields = {};
  const begin = async (session_id, source = 'clear') => {
    fields = { session_id, transcript_path: codemux.write(`transcripts/${session_id}.jsonl`, '') };
    await agent.hook('SessionStart', { ...fields, source });
    return fields.transcript_path;
  };
  return {
    pane: agent.pane,
    begin,
    transcript: await begin(`first-${agent.pane.replace(':', '')}`, 'startup'),
    hook: (event, more) => agent.hook(event, { ...fields, ...more }),
    async turn(prompt, reply) {
      await this.hook('UserPromptSubmit', { prompt });
      appendFileSync(
        fields.transcript_path,
        transcriptLine('user', prompt) + transcriptLine('assistant', reply, Date.now() + 1),
      );
      await this.hook('Stop', { last_assistant_message: reply });
    },
  };
}
