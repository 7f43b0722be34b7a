// Claude Code writes one line for each block of a message, among many lines that are no part of the conversation.
import path from 'node:path';
import { homeIn } from '../../system/home';
import {
  contentAt,
  type HistorySource,
  type Message,
  objectsAt,
  paragraphs,
  timeOf,
  toolCall,
} from '../shared/history';
import { type Payload, textAt } from '../shared/payload';

/** Claude gives the model these in the user's role. */
const NOT_A_PROMPT =
  /^(\[Request interrupted by user|<(local-command-\w+|bash-std\w+|task-notification|system-reminder)>)/;

const tagged = (text: string, tag: string) => text.match(new RegExp(`<${tag}>(.*?)</${tag}>`, 's'))?.[1];

/** The prompt as the user typed it. Claude stores a slash command, a shell command and pasted text in tags. */
function asTyped(text: string): string {
  if (NOT_A_PROMPT.test(text)) return '';
  if (text.startsWith('<command-'))
    return `${tagged(text, 'command-name') ?? ''} ${tagged(text, 'command-args') ?? ''}`;
  if (text.startsWith('<bash-input>')) return `!${tagged(text, 'bash-input') ?? ''}`;
  return text.replace(/<\/?pasted_content\b[^>\n]*>\n?/g, '');
}

function replyIn(line: Payload, earlier: ReadonlyMap<string, Message>): Message[] {
  const id = textAt(line, 'message.id', 'uuid') ?? '';
  const at = timeOf(line);
  const [before, added] = [earlier.get(id)?.text ?? '', contentAt(line, 'message.content')];
  const calls = objectsAt(line, 'message.content').filter(({ type }) => type === 'tool_use');
  return [
    // A compaction can write the lines of the messages that it keeps again.
    { id, role: 'assistant', text: before.includes(added) ? '' : paragraphs([before, added]), at },
    ...calls.map((call) => toolCall(call.id, call.name, call.input, at)),
  ];
}

export const history: HistorySource = {
  locate: (session, { env }) => ({
    below: path.join(env.CLAUDE_CONFIG_DIR || path.join(homeIn(env), '.claude'), 'projects'),
    endsWith: `${session}.jsonl`,
  }),
  marker: /"type": ?"(user|assistant|queued_command|permission-mode)"/,
  modeIn: (line) => (line.isSidechain ? undefined : (textAt(line, 'permissionMode') ?? undefined)),
  messagesIn(line, earlier) {
    if (line.isSidechain || line.isMeta || line.isCompactSummary) return [];
    // Claude makes up a reply for an API error, and for a turn that needs none.
    if (line.type === 'assistant') return textAt(line, 'message.model') === '<synthetic>' ? [] : replyIn(line, earlier);
    const isTypedMidTurn = textAt(line, 'attachment.commandMode') === 'prompt';
    if (line.type !== 'user' && !isTypedMidTurn) return [];
    const text = asTyped(contentAt(line, isTypedMidTurn ? 'attachment.prompt' : 'message.content'));
    return [{ id: textAt(line, 'uuid') ?? '', role: 'user', text, at: timeOf(line) }];
  },
};
