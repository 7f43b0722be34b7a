// The /codemux command: from what was typed to an action.
/** @import { Actions } from './actions.js' */
/** @import { CommandContext } from './types' */
import { failureText } from './actions.js';
import { answerQuestion } from './questions.js';
import { USAGE } from './wording.js';

/** OpenClaw silently truncates a command's arguments at this length. */
const MAX_COMMAND_LENGTH = 4096;
/** Whatever follows a pane's id, the prompt is for that pane and never for another. */
const TO_PANE_ID = /^(w\d+:p\d+)\b:?\s*(.*)$/s;
const TO_NAME = /^(.{1,120}?):(?:\s+|$)([\s\S]*)$/;

/** @param {string} text @param {Actions} actions */
async function prompt(text, actions) {
  const [, target, rest = ''] = TO_PANE_ID.exec(text) ?? TO_NAME.exec(text) ?? [];
  // Several words before a colon are a name only if a pane has it, and otherwise the start of a sentence.
  const isAddressed = target !== undefined && (!/\s/.test(target) || (await actions.codemux.pane(target)));
  return isAddressed ? actions.send(target, rest) : actions.send(undefined, text);
}

/** @param {string} text @param {Actions} actions */
async function perform(text, actions) {
  const [, word = '', rest] = /^(\S*)(?:\s+(.+))?$/s.exec(text) ?? [];
  switch (word.toLowerCase()) {
    case '':
      return USAGE;
    case 'help':
      return rest ? prompt(text, actions) : USAGE;
    case 'list':
      return rest ? prompt(text, actions) : actions.list();
    case 'answer':
      return answerQuestion(actions.codemux, rest);
    case 'status':
      return actions.status(rest);
    case 'watch':
      return actions.watch(rest);
    case 'unwatch':
      return actions.unwatch(rest);
    case 'read': {
      const [, target = rest, count] = /^(?:(.+)\s+)?(-?[\d.]+)$/s.exec(rest ?? '') ?? [];
      return actions.read(target === count ? undefined : target, count === undefined ? undefined : Number(count));
    }
    default:
      return prompt(text, actions);
  }
}

/** @param {CommandContext} context @param {Actions} actions */
export async function answer({ isAuthorizedSender, commandBody, args = '' }, actions) {
  if (!isAuthorizedSender) return 'You are not authorised to use Codemux.';
  if (commandBody.length > MAX_COMMAND_LENGTH) {
    return `Nothing was sent, since a command holds at most ${MAX_COMMAND_LENGTH} characters.`;
  }
  return perform(args.trim(), actions).catch(failureText);
}
