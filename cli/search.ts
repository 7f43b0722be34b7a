// codemux search
import type { Command } from 'commander';
import { CodemuxError } from '../protocol/errors';
import type { HistoryHit } from '../protocol/history';
import { DEFAULT_HITS, excerptOf, MAX_HITS, MAX_QUERY_CHARS, termsOf } from '../protocol/search-terms';
import { asDetail, shortDuration } from '../protocol/text';
import { wholeNumber } from './arguments';
import { call } from './call';
import { JSON_OPTION, type JsonOption, present, table } from './output';

const EXCERPT_CHARS = 80;

const tell = (note: string) => console.error(`codemux: ${asDetail(note)}`);

async function resume(hit: HistoryHit | undefined, options: JsonOption): Promise<void> {
  if (!hit) throw new CodemuxError('not_found', 'no prompt or reply matches, so nothing was resumed');
  const { pane_id, omitted } = await call('history.resume', { pane_id: hit.pane_id, session: hit.session });
  if (omitted.length > 0) {
    const cli = `to go on, run codemux pane resume ${pane_id} --force`;
    throw new CodemuxError('refused', `Resume cannot repeat ${omitted.join(', ')}`, { cli });
  }
  present(options, { pane_id }, pane_id);
}

async function search(words: string[], options: JsonOption & { limit: number; resume?: boolean }): Promise<void> {
  const text = words.join(' ');
  if (text.length > MAX_QUERY_CHARS)
    throw new CodemuxError('invalid_request', `a search can have at most ${MAX_QUERY_CHARS} characters`);
  const { hits, truncated, notes } = await call('history.search', { text, limit: options.limit });
  notes.forEach(tell);
  if (options.resume) return resume(hits[0], options);

  const json = options.json || !process.stdout.isTTY;
  const listed = hits.map(({ workspace_id, pane_id, agent, at, role, text }) => {
    return { workspace_id, pane_id, agent, at, role, text };
  });
  const rowOf = (hit: HistoryHit) => [
    hit.closed ? `${hit.pane_id} (closed)` : hit.pane_id,
    `${shortDuration(Date.now() - hit.at)} ago`,
    hit.role === 'user' ? `to ${hit.agent}` : hit.agent,
    excerptOf(hit.text, termsOf(text), EXCERPT_CHARS),
  ];
  present({ json }, listed, json ? '' : table(hits.map(rowOf)) || 'No prompt or reply matches.');
  if (truncated) tell(`these are the latest ${hits.length} matches; --limit gives more`);
}

export function addSearchCommand(program: Command): void {
  program
    .command('search')
    .description('find prompts and replies, in open and closed panes')
    .argument('<text...>', 'words that must all occur; double quotes make a phrase')
    .option('--limit <n>', 'how many, the latest first', wholeNumber(1, MAX_HITS), DEFAULT_HITS)
    .option('--resume', 'resume the session of the latest match, and print its pane')
    .option(JSON_OPTION[0], 'print JSON in a terminal too, as it does into a pipe')
    .action(search);
}
