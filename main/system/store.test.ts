import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { Notices } from '../attention/notices';
import { Store } from './store';
import { tempFolder } from './temp.fixture';

function saved() {
  const folder = tempFolder();
  const file = path.join(folder, 'counts.json');
  const notices = new Notices();
  const open = () => new Store(file, 1, z.object({ count: z.number() }), notices);
  open().save({ count: 3 });
  const damage = [];
  notices.added.on(({ text }) => damage.push(text));
  return { folder, file, damage, open, load: () => open().load() };
}

test('what was saved comes back, with its version', () => {
  const { file, load, damage } = saved();
  expect([load(), damage]).toEqual([{ count: 3 }, []]);
  expect(JSON.parse(readFileSync(file, 'utf8')).version).toBe(1);
});

test.each(['', '{"version":1,"cou', '{"version":1,"count":"x"}', '\0\0\0'])(
  'damage (%j) is set aside, and loses nothing',
  (text) => {
    const { folder, file, load, damage } = saved();
    writeFileSync(file, text);
    expect(load()).toEqual({ count: 3 });
    const aside = readdirSync(folder).find((name) => name.includes('.damaged-'));
    expect(readFileSync(path.join(folder, aside), 'utf8')).toBe(text);
    expect(damage).toEqual([expect.stringContaining(aside)]);
    expect(load()).toEqual({ count: 3 });
  },
);

test('a file from a newer version is refused, untouched', () => {
  const { file, load, open } = saved();
  writeFileSync(file, '{"version":2,"tally":[]}');
  expect(load).toThrow(/newer Codemux/);
  const store = open();
  expect(store.loadIfReadable()).toBeNull();
  store.keep({ count: 4 });
  expect(readFileSync(file, 'utf8')).toBe('{"version":2,"tally":[]}');
});
