// The commands that ask the user a question, answer a question on the user's behalf, and manage the inbox.
import { type Command, InvalidArgumentError } from 'commander';
import type { Params } from '../protocol/methods';
import { askerName, notesOf, repeatsCommand } from '../protocol/names';
import type { Choice, InboxItem, Question } from '../protocol/questions';
import { asDetail, shortDuration } from '../protocol/text';
import { secondsAsMs } from './arguments';
import { askUser } from './ask-user';
import { by_agent, call, caller, withApp } from './call';
import { JSON_OPTION, type JsonOption, present, say, sayJson, table } from './output';

const origin = () => ({ caller, cwd: process.cwd() });

function addChoice(given: string, earlier: Choice[] = []): Choice[] {
  const [, id, label] = /^([^:\s]+)(?::\s*(\S.*))?$/s.exec(given.trim()) ?? [];
  if (!id) throw new InvalidArgumentError('Write it as ID:LABEL, with no space in the ID.');
  return [...earlier, { id, label: label ?? id }];
}

async function ask(text: string, options: JsonOption & { choice?: Choice[]; key?: string; timeout?: number }) {
  if (process.stderr.isTTY) console.error('Waiting for an answer in Codemux; Ctrl+C withdraws the question.');
  let hasExplained = !process.stderr.isTTY;
  const answer = await askUser(
    { text, choices: options.choice, key: options.key, timeout_ms: options.timeout, ...origin() },
    {
      onAbsence(state) {
        if (!hasExplained) console.error(`Codemux ${state}; it will show the question when it is back.`);
        hasExplained = true;
      },
    },
  );
  present(options, answer, answer.choice ?? answer.text ?? '');
}

/** If every word is a choice's id, the answer is those choices. Otherwise it is text, if the question accepts text. */
function readAnswer(question: Question | undefined, words: string[]): Omit<Params<'question.answer'>, 'question_id'> {
  const isChoice = (word: string) => question?.choices.some(({ id }) => id === word);
  if (words.every(isChoice)) return { choices: words };
  if (question?.kind === 'permission') return { choices: words.slice(0, 1), text: words.slice(1).join(' ') };
  return question?.kind === 'text' || question?.takes_text ? { text: words.join(' ') } : { choices: words };
}

async function answer(question_id: string, words: string[], options: JsonOption): Promise<void> {
  const item = await withApp(async (client) => {
    const question = (await client.call('question.list', {})).find(({ id }) => id === question_id);
    return client.call('question.answer', { question_id, caller, by_agent, ...readAnswer(question, words) });
  });
  present(options, item);
}

const indented = (text: string) => text.replace(/^/gm, '    ');

/** Formats a question with nothing cut off, because an answer applies to exactly what was shown. */
function formatQuestion(question: Question): string {
  const { id, pane_id, cwd, branch, text, body, prefill, choices } = question;
  const words = body && repeatsCommand(question) ? [`Run: ${body.text}`] : new Set([text, body?.text ?? text]);
  const answers = choices.map(({ id, label, detail }) => `${id}: ${[label, detail].filter(Boolean).join(' · ')}`);
  const notes = notesOf(question).map((note) => note.join(': '));
  if (prefill) notes.push(`Suggested: ${prefill}`);
  const heading = [id, pane_id, askerName(question), cwd && `in ${asDetail(cwd)}`, branch && `on ${branch}`];
  return [heading.filter(Boolean).join('  '), ...[...words, ...notes, ...answers].map(indented)].join('\n');
}

const rowOf = ({ id, kind, state, answer, pane_id, at, text }: InboxItem) => [
  ...[id, kind, state, pane_id, shortDuration(Date.now() - at)],
  answer ? `${answer} ← ${text}` : text,
];

async function inbox(options: JsonOption & { unresolved?: boolean }): Promise<void> {
  const [items, pending] = await withApp((client) =>
    Promise.all([client.call('inbox.list', { unresolved: options.unresolved }), client.call('question.list', {})]),
  );
  const questionOf = (item: InboxItem) => pending.find(({ id }) => id === item.id);
  if (options.json) {
    return sayJson(
      items.map((item) => {
        const { text = item.text, body, reason, runs_in, expects, prefill, choices } = questionOf(item) ?? {};
        return { ...item, text, body, reason, runs_in, expects, prefill, choices };
      }),
    );
  }
  const rest = items.filter((item) => !questionOf(item));
  const parts = [...pending.map(formatQuestion), ...(rest.length > 0 ? [table(rest.map(rowOf))] : [])];
  say(parts.join('\n\n') || (options.unresolved ? 'Nothing is unresolved.' : 'The inbox is empty.'));
}

export function addQuestionCommands(program: Command): void {
  program
    .command('ask')
    .description("ask the user, wait, and print the choice's id or their words")
    .argument('<text>', 'the question')
    .option('--choice <id:label>', 'one thing to choose; without any, the answer is text', addChoice)
    .option('--key <key>', 'supersede the pending question with this key')
    .option('--timeout <seconds>', 'then exit 3 (default: 600)', secondsAsMs)
    .option(...JSON_OPTION)
    .action(ask);
  program
    .command('answer')
    .description('answer a question')
    .argument('<question>', 'its id, from codemux inbox')
    .argument('<answer...>', "a choice's id or text; for a permission, allow, or deny and perhaps a reason")
    .option(...JSON_OPTION)
    .action(answer);
  program
    .command('notify')
    .description('tell the user of a milestone, and print its id')
    .argument('<text>')
    .option('--key <key>', 'update the unresolved notice with this key')
    .option(...JSON_OPTION)
    .action(async (text: string, options: JsonOption & { key?: string }) => {
      const item = await call('inbox.notify', { text, key: options.key, ...origin() });
      present(options, item, item.id);
    });
  program
    .command('resolve')
    .description('close a notice')
    .argument('<notice>', 'its id, or its key')
    .option(...JSON_OPTION)
    .action(async (item_id: string, options: JsonOption) => {
      present(options, await call('inbox.resolve', { item_id, ...origin() }));
    });
  program
    .command('inbox')
    .description('list notices and questions')
    .option('--unresolved', 'only those that are still open')
    .option(...JSON_OPTION)
    .action(inbox);
}
