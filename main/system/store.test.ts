import { execFileSync } from 'node:child_process';
import { closeSync, constants, openSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { backupOf, backupsMade } from './backup';
import { Notices } from './notices';
import { Store } from './store';
import { tempFolder } from './temp.fixture';

async function saved() {
  const folder = tempFolder();
  const file = path.join(folder, 'counts.json');
  const notices = new Notices();
  const open = () => new Store(file, 1, z.object({ count: z.number() }), notices);
  open().save({ count: 3 });
  await backupsMade();
  const damage = [];
  notices.added.on(({ text }) => damage.push(text));
  return { folder, file, damage, open, load: () => open().load() };
}

test('what was saved comes back, with its version', async () => {
  const { file, load, damage } = await saved();
  expect([load(), damage]).toEqual([{ count: 3 }, []]);
  expect(JSON.parse(readFileSync(file, 'utf8')).version).toBe(1);
});

test('a later run that saves the same writes nothing, unless the copy is missing', async () => {
  const { file, open } = await saved();
  const { ino } = statSync(file);
  open().save({ count: 3 });
  expect(statSync(file).ino).toBe(ino);
  rmSync(`${file}.bak`);
  open().save({ count: 3 });
  await expect.poll(() => readFileSync(`${file}.bak`, 'utf8')).toBe(readFileSync(file, 'utf8'));
});

test.each(['', '{"version":1,"cou', '{"version":1,"count":"x"}', '\0\0\0'])(
  'damage (%j) is set aside, and loses nothing',
  async (text) => {
    const { folder, file, load, damage } = await saved();
    writeFileSync(file, text);
    expect(load()).toEqual({ count: 3 });
    const aside = readdirSync(folder).find((name) => name.includes('.damaged-'));
    expect(readFileSync(path.join(folder, aside), 'utf8')).toBe(text);
    expect(damage).toEqual([expect.stringContaining(aside)]);
    expect(load()).toEqual({ count: 3 });
  },
);

test('a file from a newer version is refused, untouched', async () => {
  const { file, load, open } = await saved();
  writeFileSync(file, '{"version":2,"tally":[]}');
  expect(load).toThrow(/newer Codemux/);
  const store = open();
  expect(store.loadIfReadable()).toBeNull();
  store.keep({ count: 4 });
  expect(readFileSync(file, 'utf8')).toBe('{"version":2,"tally":[]}');
});

test.skipIf(process.platform === 'win32')('a stalled copy holds up no save, and catches up with the last', async () => {
  const { file, load, open } = await saved();
  const countOfCopy = () => JSON.parse(readFileSync(backupOf(file), 'utf8')).count;
  // Opening a pipe blocks until somebody reads it.
  const draft = `${backupOf(file)}.tmp`;
  execFileSync('mkfifo', [draft]);
  const store = open();
  for (const count of [4, 5, 6]) {
    store.save({ count });
    await setImmediate();
    expect([load(), countOfCopy()]).toEqual([{ count }, 3]);
  }
  // Whether or not the writer has reached the pipe by now, it goes on.
  const reader = openSync(draft, constants.O_RDONLY | constants.O_NONBLOCK);
  rmSync(draft);
  await backupsMade();
  closeSync(reader);
  expect(countOfCopy()).toBe(6);
});

test('a copy that is under way does not bring back what was removed', async () => {
  const { folder, open } = await saved();
  const store = open();
  store.save({ count: 4 });
  await Promise.resolve();
  store.remove();
  await backupsMade();
  expect(readdirSync(folder)).toEqual([]);
});
