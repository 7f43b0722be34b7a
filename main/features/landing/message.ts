// The first draft of a commit's message, and of a pull request's.
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { oneLine, spelledOut } from '../../../protocol/text';
import type { Turn } from '../turns';
import { tipsOf } from './branches';
import type { Position } from './position';

const LINE_CHARS = 72;
const MAX_BODY_CHARS = 2000;
const MAX_LISTED_COMMITS = 50;

/** A prompt's first sentence, cut between two words if it is too long. */
function subjectOf(prompt: string): string {
  const [sentence = ''] = prompt.trim().split(/\n|(?<!\b(?:e\.g|i\.e|vs|cf))[.!?] (?=\p{Lu})/u, 1);
  const line = oneLine(sentence.replace(/^#+ /, ''), LINE_CHARS);
  return line.replace(/(?<=.{30}) \S*…$/, '…').replace(/[.:]$/, '');
}

const wrapped = (text: string) =>
  text.replace(new RegExp(`(?=.{${LINE_CHARS + 1}})(.{1,${LINE_CHARS}}) `, 'g'), '$1\n');

/** `turns` made the changes, oldest first. The first prompt says what was wanted, and the last words what came of it. */
export function messageFrom(turns: Pick<Turn, 'prompt' | 'last_words'>[]): string {
  const prompt = turns.find(({ prompt }) => prompt?.trim())?.prompt;
  const words = turns.findLast(({ last_words }) => last_words)?.last_words ?? '';
  const subject = subjectOf(prompt ?? words);
  const body =
    words.trim().replace(/\.$/, '') === subject ? '' : wrapped(spelledOut(words.slice(0, MAX_BODY_CHARS).trim()));
  return `${subject}\n\n${body}`.trim();
}

export async function mergeMessageOf({ repository }: Position): Promise<string> {
  const prepared = await readFile(path.join(repository.folders.gitFolder, 'MERGE_MSG'), 'utf8').catch(() => 'Merge');
  return prepared.split('\n', 1)[0] ?? '';
}

export async function commitMessageOf(position: Position, turns: Turn[]): Promise<string> {
  const { repository, operation, own } = position;
  if (operation === 'merge') return mergeMessageOf(position);
  const lastCommit = own
    ? await repository.text('log', '-1', '--no-show-signature', '--format=%ct', own.commit, '--')
    : 0;
  const changing = turns.filter(({ files, late, problem }) => files > 0 || late || problem);
  // A commit's time is in whole seconds, so a turn that ended in that second counts only if no later one exists.
  const since = (seconds: number) => changing.filter(({ ended_at }) => (ended_at ?? 0) >= seconds * 1000);
  const later = since(Number(lastCommit) + 1);
  const made = later.length > 0 ? later : since(Number(lastCommit)).slice(-1);
  return messageFrom(made.map((turn) => (turn.outcome === 'failed' ? { ...turn, last_words: null } : turn)));
}

/** The first commit's message, and then the subjects of the others. */
export async function pullRequestMessageOf({ repository, base }: Position): Promise<string> {
  // Unpushed commits of the local base are not what the pull request is about.
  const range = ['HEAD', '--not', ...tipsOf(base)];
  const log = await repository.text(
    'log',
    '-z',
    '--reverse',
    '--no-merges',
    '--no-show-signature',
    '--format=%B',
    ...range,
    '--',
  );
  const [first = '', ...others] = log.split('\0').filter(Boolean);
  const subjects = others.slice(0, MAX_LISTED_COMMITS).map((message) => `- ${message.split('\n', 1)[0]}`);
  return `${first.trim()}\n\n${subjects.join('\n')}`.trim();
}
