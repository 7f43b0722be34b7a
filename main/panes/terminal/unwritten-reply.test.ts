import { expect, test } from 'vitest';
import { lacksReply } from './unwritten-reply';

const prompt = (text, at = 5) => ({ role: 'user', text, at });
const reply = (text) => ({ role: 'assistant', text, at: 5 });
const finished = (text) => ({ outcome: 'finished', text, at: 10 });

test.each([
  ['nothing of the turn is written', [reply('Earlier')], finished('Later'), true],
  ['only its prompt is written', [reply('Done'), prompt('Again')], finished('Done'), true],
  ['only a remark is written', [prompt('Go'), reply('Let me look')], finished('Found it'), true],
  ['the agent reported no words', [reply('Earlier'), prompt('Again')], finished(null), true],
  ['the reply has Markdown', [reply('# See\n[the **docs**](http://a.b) now')], finished('See the docs now'), false],
  ['the words are its last block', [reply(`${'First. '.repeat(2000)}\n\nLast.`)], finished('Last.'), false],
  ['a command followed the turn', [reply('Done'), prompt('/model', 11)], finished('Done'), false],
  ['the turn was interrupted', [reply('Done'), prompt('Again')], { outcome: 'aborted', at: 10 }, false],
  ['the turn was in an earlier session', [reply('Other')], { ...finished('Done'), at: 0 }, false],
])('%s', (_, messages, result, expected) => {
  expect(lacksReply(messages, result, 1)).toBe(expected);
});
