import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { refOf } from '../system/processes';
import { createHome } from './terminals.fixture';

const report = (body) => `printf '\\033]7501;${body}\\007'`;

async function shell() {
  const home = createHome();
  const app = await home.connect();
  await app.terminals.start('a', home.bash());
  await app.shows('a', 'ready>');
  const type = (line) => app.terminals.write('a', `${line}\r`);
  return { ...app, home, type, info: () => app.terminals.get('a') };
}

describe('the foreground', () => {
  test('follows a command that prints nothing, and the return of the shell', async () => {
    const { terminals, type, info } = await shell();
    type('sleep 600');
    await expect.poll(() => info().foreground.argv).toEqual(['sleep', '600']);
    await terminals.press('a', ['C-c']);
    await expect.poll(() => info().foreground.pid).toBe(info().pid);
  });

  test('is noticed after Enter, even with no echo', async () => {
    const home = createHome();
    const { terminals, shows } = await home.connect();
    await terminals.start('a', home.sh('stty -echo; sleep 2; echo ready; read line; sleep 0.3; exec sleep 600'));
    await shows('a', 'ready');
    terminals.write('a', '\r');
    await expect.poll(() => terminals.get('a').foreground.argv).toEqual(['sleep', '600']);
  });

  test('of a pipeline whose leader has ended is a member that lives', async () => {
    const { type, info } = await shell();
    type('true | sleep 600');
    await expect.poll(() => info().foreground.argv).toEqual(['sleep', '600']);
  });

  test('brings its folder', async () => {
    const { home, type, info } = await shell();
    mkdirSync(path.join(home.folder, 'sub'));
    type('cd sub');
    await expect.poll(() => info().cwd).toBe(path.join(home.folder, 'sub'));
  });
});

test('a progress bar is told as it comes and goes, and a notification is none', async () => {
  const { type, info, shows } = await shell();
  type(`printf '\\033]9;4 tests passed\\007%s' "sa"id`);
  await shows('a', 'said');
  expect(info().progress).toBeUndefined();
  type(`printf '\\033]9;4;3;\\007'`);
  await expect.poll(() => info().progress).toBe(true);
  type(`printf '\\033]9;4;0\\033\\\\'`);
  await expect.poll(() => info().progress).toBe(false);
});

test('output that changes nothing sends no event', async () => {
  const home = createHome();
  const { terminals, events, shows } = await home.connect();
  await terminals.start('a', home.launch('cat', []));
  await terminals.sync('a');
  events.length = 0;
  terminals.write('a', 'one\r');
  await shows('a', 'one\none');
  await terminals.sync('a');
  expect(events).toEqual([]);
});

test('a spinning title is throttled, ends on its last value, and is cut when long', async () => {
  const home = createHome();
  const { terminals, events } = await home.connect();
  await terminals.start(
    'a',
    home.sh(`for n in $(seq 5000) ${'x'.repeat(500)}; do printf '\\033]2;%s\\007' $n; done; cat`),
  );
  await expect.poll(() => terminals.get('a').title).toBe(`${'x'.repeat(119)}…`);
  expect(events.length).toBeLessThan(100);
});

test('sync takes in all that was written before it', async () => {
  const home = createHome();
  const { terminals, shows } = await home.connect();
  const script = `echo ready; for n in $(seq 20); do read line; printf '\\033]2;%s\\007' $n; : > wrote-$n; done; cat`;
  await terminals.start('a', home.sh(script));
  await shows('a', 'ready');
  for (let count = 1; count <= 20; count++) {
    terminals.write('a', '\r');
    await expect.poll(() => existsSync(path.join(home.folder, `wrote-${count}`)), { interval: 1 }).toBe(true);
    expect((await terminals.sync('a')).title).toBe(String(count));
  }
});

describe('status reports', () => {
  test('each valid one is an event, in order and before the exit', async () => {
    const home = createHome();
    const { terminals, events, exits } = await home.connect();
    const bodies = ['state=working', 'state=bogus', 'state=blocked:kind=permission', 'state=done'];
    await terminals.start('a', home.sh(bodies.map(report).join(';')));
    await exits('a');
    const reported = events.filter(({ type }) => type === 'reported').map(({ terminal }) => terminal);
    expect(reported.map(({ reports, exit }) => [reports.serial, reports.records[0].state, exit])).toEqual([
      [1, 'working', null],
      [2, 'blocked', null],
      [3, 'done', null],
    ]);
  });

  test('they name their owner, whose records go when it has ended and another reports', async () => {
    const { home, terminals, type, info } = await shell();
    writeFileSync(path.join(home.folder, 'tool'), `${report('state=working:id=%s')} $1; exec cat`);
    type('sh tool first');
    await expect.poll(() => info().reports.serial).toBe(1);
    const first = info().reports.owner;
    expect(first.pid).not.toBe(info().pid);
    expect(first).toEqual(refOf(first.pid));

    const ids = () => info().reports.records.map(({ id }) => id);
    await terminals.press('a', ['C-z']);
    await expect.poll(() => info().foreground.pid).toBe(info().pid);
    type('sh tool second');
    await expect.poll(ids).toEqual(['first', 'second']);

    await terminals.press('a', ['C-c']);
    await expect.poll(() => info().foreground.pid).toBe(info().pid);
    type('sh tool third');
    await expect.poll(ids).toEqual(['third']);
  });
});
