import { expect, test } from 'vitest';
import { Journal } from './journal';

const word = (text) => ({ type: 'text', id: 'm', role: 'assistant', text });
const events = (entries) => entries.map(({ event }) => event);

test('text is joined only while no app has been sent it, and nothing else has come in between', () => {
  const journal = new Journal();
  journal.add(word('a'));
  journal.markSent();
  for (const event of [word('b'), word('c'), word('d'), { type: 'idle' }, word('e')]) journal.add(event);
  expect(events(journal.markSent())).toEqual([word('bcd'), { type: 'activity' }, { type: 'idle' }, word('e')]);
  journal.forgetThrough(4);
  expect(journal.entries).toMatchObject([{ seq: 5, event: word('e') }]);
});

test('two commands that print without end do not fill it', () => {
  const journal = new Journal(400_000);
  for (let line = 0; line < 4000; line++)
    journal.add({ type: 'toolOutput', id: `${line % 2}`, text: 'x'.repeat(1000) });
  expect([journal.isFull, journal.entries.length]).toEqual([false, 3]);
});

test('at its limit it drops what an app has been sent, and nothing else', () => {
  const journal = new Journal(200);
  const notice = { type: 'notice', text: 'x'.repeat(100) };
  journal.add(notice);
  journal.markSent();
  journal.add(notice);
  expect([journal.isFull, journal.forgotten]).toEqual([false, 1]);
  journal.add(notice);
  expect([journal.isFull, journal.entries.length]).toEqual([true, 2]);
});
