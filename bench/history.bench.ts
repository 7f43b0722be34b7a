// What a search of the history costs, how that grows, and what the history adds to a start.
import { execFile } from 'node:child_process';
import { appendFileSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect } from '../e2e/harness';
import { speaker, transcriptLine } from '../e2e/history.fixture';
import { test } from './apps';
import { compare, elapsedMs, inSeries, median, times } from './measure';

const MESSAGES_EACH = 500;
const SAMPLES = 5;
/** Once in each 10,000 messages, so that a search cannot stop early. */
const RARE_WORD = 'serendipity';
const WORDS =
  'the a test file build error function returns should change this that with from server request because instead'.split(
    ' ',
  );

let seed = 1;
const randomBelow = (limit) => {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed % limit;
};
const sentenceOf = (count) => times(count, () => WORDS[randomBelow(WORDS.length)]).join(' ');

/** Prompts have 20 words, and replies 80. The files hold nothing else, which favours grep. */
async function withHistory(codemux, count) {
  await codemux.serve();
  const agent = await speaker(codemux);
  for (let first = 0; first < count; first += MESSAGES_EACH) {
    const transcript = await agent.begin(`session-${first}`);
    await agent.hook('UserPromptSubmit');
    const lines = times(MESSAGES_EACH, (step) => {
      const number = first + step;
      const text = `${sentenceOf(number % 2 ? 80 : 20)} ${number % 10_000 ? '' : RARE_WORD}`;
      return transcriptLine(number % 2 ? 'assistant' : 'user', text, Date.UTC(2026, 0) + number * 1000);
    });
    appendFileSync(transcript, lines.join(''));
    await agent.hook('Stop');
  }
  const search = async () => {
    const { hits } = await codemux.call('history.search', { text: RARE_WORD });
    expect(hits).toHaveLength(Math.ceil(count / 10_000));
  };
  await search();
  return search;
}

const sampled = (act) => async () => median(await inSeries(SAMPLES, () => elapsedMs(act)));

/** The time of a first search, which reads every transcript. */
const indexing = (codemux, search) => async () => {
  await codemux.kill();
  const folder = path.join(codemux.codemuxHome, 'history');
  for (const file of readdirSync(folder, { recursive: true }))
    if (file.endsWith('.index')) rmSync(path.join(folder, file));
  await codemux.serve();
  return elapsedMs(search);
};

const starting = (codemux) => async () => {
  await codemux.kill();
  return elapsedMs(() => codemux.serve());
};

test('history', async ({ codemux, other }) => {
  const search = await withHistory(codemux, 100_000);
  const grep = () => promisify(execFile)('grep', ['-ri', RARE_WORD, path.join(codemux.home, 'transcripts')]);
  await compare(
    { work: 'A search of 100,000 messages', against: '`grep -ri`', target: 3 },
    sampled(search),
    sampled(grep),
  );
  await compare(
    { work: 'The same with `codemux search`', against: '`grep -ri`', target: 3 },
    sampled(() => codemux.cli('search', RARE_WORD)),
    sampled(grep),
  );

  const smaller = await withHistory(other, 25_000);
  const growth = { against: 'of 25,000', target: 4 };
  await compare({ work: 'A search of four times the history', ...growth }, sampled(search), sampled(smaller));
  await compare({ work: 'Indexing 100,000 messages', ...growth }, indexing(codemux, search), indexing(other, smaller));

  await other.kill();
  rmSync(path.join(other.codemuxHome, 'history'), { recursive: true });
  await other.serve();
  await compare(
    { work: 'Start of `codemux serve` with that index', against: 'with none', target: 1.1 },
    starting(codemux),
    starting(other),
  );
});
