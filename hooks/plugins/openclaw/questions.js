// Showing and answering questions in a chat. Only the command answers: no tool may, or OpenClaw's agent could approve.
/** @import { Codemux } from './codemux.js' */
/** @import { Question } from './types' */
import { Refusal } from './failure.js';
import { fenced, lines, nameOf, quote } from './wording.js';

/** With the rest of a message, this still fits one of Telegram's. */
const MAX_SHOWN = 2500;
const MAX_PLACE = 400;

/** An Allow or a Deny that means no more than its id says. @param {Question['choices'][number]} choice */
const isPlain = ({ id, label, detail }) => (id === 'allow' || id === 'deny') && label.toLowerCase() === id && !detail;

/** @param {Question} question */
const originOf = ({ subagent, cwd, branch }) =>
  [subagent && `Subagent ${quote(subagent)}`, cwd && `in ${quote(cwd, MAX_PLACE)}`, branch && `on ${quote(branch)}`]
    .filter(Boolean)
    .join(' ');

/** @param {Question} question */
const wholeOf = ({ text, body, runs_in, reason, prefill, choices, kind }) =>
  lines([
    text,
    body?.text,
    runs_in && `Runs in: ${runs_in}`,
    reason && `Why: ${reason}`,
    prefill && `Suggested: ${prefill}`,
    ...(kind === 'permission' && choices.every(isPlain)
      ? []
      : choices.map(({ id, label, detail }) => `${id}: ${label}${detail ? ` (${detail})` : ''}`)),
  ]);

/** @param {Question} question */
const isTooLong = (question) => wholeOf(question).length > MAX_SHOWN;

/** @param {Question} question */
export function questionText(question) {
  const { id, kind, text, choices, multiple, takes_text } = question;
  if (isTooLong(question))
    return lines([originOf(question), quote(text), 'It is too long to read here, so answer it in Codemux.']);
  return lines([
    originOf(question),
    fenced(wholeOf(question)),
    ...choices.map((choice) => quote(`/codemux answer ${id} ${choice.id}`)),
    multiple && 'Several choices go together with commas.',
    (kind === 'text' || (kind === 'choice' && takes_text)) && quote(`/codemux answer ${id} YOUR WORDS`),
  ]);
}

/** @param {Question} question */
const withAsker = (question) =>
  `**${nameOf(question.pane_id ?? 'Elsewhere', question.agent ?? undefined)} asks:**\n${questionText(question)}`;

/** A denial may have a reason. Otherwise the words are choices if they all name one. @param {Question} question @param {string} words */
function answerFrom({ kind, choices }, words) {
  const [, first = '', reason] = /^(\S+)(?:\s+(.+))?$/s.exec(words) ?? [];
  if (kind === 'permission') return { choices: [first.toLowerCase()], text: reason };
  const isChoice = (/** @type {string} */ word) => choices.some(({ id }) => id === word);
  const picked = isChoice(words) ? [words] : words.split(/\s*,\s*/);
  return picked.every(isChoice) ? { choices: picked } : { text: words };
}

/** @param {Codemux} codemux @param {string} [typed] What followed `answer`. Without an answer, it shows the questions. */
export async function answerQuestion(codemux, typed = '') {
  const [, id, words] = /^(\S+)(?:\s+(.+))?$/s.exec(typed) ?? [];
  const pending = await codemux.questions();
  if (!id) return pending.map(withAsker).join('\n\n') || 'No question is pending.';
  const question = pending.find((one) => one.id === id);
  if (!question)
    throw new Refusal(`No question ${quote(id)} is pending, so nothing was answered. See \`/codemux answer\`.`);
  if (!words) return withAsker(question);
  const answer = answerFrom(question, words);
  if (isTooLong(question) && answer.choices?.[0] !== 'deny') throw new Refusal(questionText(question));

  const said = await codemux.answer(id, answer);
  const [next] = question.pane_id ? await codemux.questions(question.pane_id).catch(() => []) : [];
  return lines([`Answered ${quote(question.text)} with ${quote(said)}.`, next && withAsker(next)]);
}
