import { appendFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { LogTail } from './log-tail';
import { tempFolder } from './temp.fixture';

test('gives each new line once it is whole, and passes over history and rubbish', () => {
  const file = path.join(tempFolder(), 'events.jsonl');
  writeFileSync(file, '{"n":0}\n');
  const tail = new LogTail(file, () => {});
  const after = (text) => {
    appendFileSync(file, text);
    return tail.read();
  };
  expect(after('{"n":1}\r\nrubbish\n[]\n{"n":')).toEqual([{ n: 1 }]);
  expect(after('"żółw"}\n')).toEqual([{ n: 'żółw' }]);
  expect(after(`{"n":"${'x'.repeat(3e6)}"}\n{"n":3}\n`)).toEqual([{ n: 3 }]);
  expect(tail.read()).toEqual([]);
});

test('a file that appears later is read from its start, and then watched', async () => {
  const file = path.join(tempFolder(), 'events.jsonl');
  const grew = vi.fn();
  const tail = new LogTail(file, grew);
  expect([tail.read(), tail.exists]).toEqual([[], false]);
  writeFileSync(file, '{"n":1}\n');
  expect([tail.read(), tail.exists]).toEqual([[{ n: 1 }], true]);
  appendFileSync(file, '{}\n');
  await vi.waitFor(() => expect(grew).toHaveBeenCalled());
  tail.close();
});

test('goes on from a saved position, and holds back the lines that are not yet due', () => {
  const file = path.join(tempFolder(), 'events.jsonl');
  writeFileSync(file, '{"n":"ż"}\n{"n":2}\n{"n":3}\n');
  const first = new LogTail(file, () => {}, 0);
  expect(first.read(({ n }) => n !== 2)).toEqual([{ n: 'ż' }]);
  const second = new LogTail(file, () => {}, first.position);
  for (const tail of [first, second]) {
    expect(tail.read()).toEqual([{ n: 2 }, { n: 3 }]);
    tail.close();
  }
});
