// Tells a Codemux chat two things that Pi's RPC mode leaves out. It only listens, and is loaded only in a chat.
// Codemux writes this file again whenever it starts Pi.
import { readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';

const MAX_FILE_BYTES = 2 * 1024 * 1024;

function report(ctx, produce) {
  try {
    // In RPC mode a status is only passed to the client. The model and the session never see it.
    ctx.ui.setStatus('codemux', JSON.stringify(produce()));
  } catch {
    // The session has been replaced, or the file cannot be read. An error here would block the tool call.
  }
}

/** Null if the file is too large to compare. */
function contentOf(name, cwd) {
  // Pi's tools drop a leading at sign, and expand a tilde.
  const file = path.resolve(cwd, name.replace(/^@/, '').replace(/^~(?=[/\\])/, homedir));
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return '';
  return stats.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(file, 'utf8') : null;
}

export default function codemuxChat(pi) {
  let hasDialog = false;
  pi.on('ui_prompt_start', () => {
    hasDialog = true;
  });
  pi.on('ui_prompt_end', (_, ctx) => {
    hasDialog = false;
    // The next dialog may have been sent already, with its `ui_prompt_start` still to come.
    setImmediate(() => hasDialog || report(ctx, () => ({ type: 'dialogs_closed' })));
  });
  pi.on('tool_call', ({ toolName, toolCallId, input }, ctx) => {
    if (toolName !== 'write') return;
    report(ctx, () => ({ type: 'before_write', toolCallId, content: contentOf(input.path, ctx.cwd) }));
  });
}
