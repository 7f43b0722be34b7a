import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { createHome, isRunning, watch } from './terminals.fixture';

describe('starting', () => {
  test('a shell runs what is typed, at the size of a viewer that came first', async () => {
    const home = createHome();
    const { terminals, shows } = await home.connect();
    const viewer = watch(terminals, 'w1:p1', { size: { cols: 91, rows: 17 } });
    const info = await terminals.start('w1:p1', home.bash());
    expect(info).toMatchObject({ id: 'w1:p1', shell: true, exit: null, cwd: home.folder });
    expect(terminals.list().map(({ pid }) => pid)).toEqual([info.pid]);
    terminals.write('w1:p1', 'stty size\r');
    await shows('w1:p1', '17 91');
    await expect.poll(viewer.text).toMatch('17 91');
  });

  test('a keeper runs only while there are terminals, and one serves them all', async () => {
    const home = createHome();
    const { terminals } = await home.connect();
    expect(home.keeperPids()).toEqual([]);
    await Promise.all(['a', 'b'].map((id) => terminals.start(id, home.bash())));
    const [keeper, ...others] = home.keeperPids();
    expect(others).toEqual([]);
    await Promise.all(['a', 'b'].map((id) => terminals.close(id)));
    await expect.poll(() => isRunning(keeper)).toBe(false);
    expect(await terminals.start('c', home.bash())).toMatchObject({ exit: null });
  });

  test('what cannot be started is refused in a plain sentence', async () => {
    const home = createHome();
    const { terminals } = await home.connect();
    const notes = path.join(home.folder, 'notes');
    writeFileSync(notes, '');
    const start = (launch) => terminals.start('a', { ...home.bash(), ...launch });
    await expect(start({ cwd: `${notes}-gone` })).rejects.toThrow(`The folder ${notes}-gone does not exist`);
    await expect(start({ cwd: notes })).rejects.toThrow('is not a folder');
    await expect(start({ file: 'no-such-agent' })).rejects.toThrow('no-such-agent is not on the PATH');
    await expect(start({ file: './notes' })).rejects.toThrow('is not a program that you can run');
    expect(home.keeperPids()).toEqual([]);
    await start({});
    await expect(start({})).rejects.toMatchObject({ code: 'refused' });
  });

  test('a program is looked for on the PATH of its launch', async () => {
    const home = createHome();
    const { terminals, shows } = await home.connect();
    writeFileSync(path.join(home.folder, 'agent'), '#!/bin/sh\necho found', { mode: 0o755 });
    await terminals.start('a', { ...home.launch('agent', []), env: { PATH: home.folder } });
    await shows('a', 'found');
  });

  test('a keeper that cannot start points to its log', async () => {
    const home = createHome();
    const script = path.join(home.folder, 'broken.cjs');
    writeFileSync(script, 'throw new Error("no native module")');
    const { terminals } = await home.connect({ script });
    const log = path.join(home.paths.logs, 'keeper.log');
    await expect(terminals.start('a', home.bash())).rejects.toThrow(log);
    expect(readFileSync(log, 'utf8')).toMatch('no native module');
  });

  test.each([
    ['spaces, quotes and non-Latin letters', `Zoë's "дом" 家 $HOME`],
    ['a path too long for a socket', 'long'.repeat(40)],
  ])('a home and a folder may have %s', async (_, name) => {
    const home = createHome(name);
    const cwd = path.join(home.folder, `${name} project`);
    mkdirSync(cwd);
    const first = await home.connect();
    await first.terminals.start('a', { ...home.sh('pwd; exec cat'), cwd });
    await first.terminals.disconnect({ end: false });
    const second = await home.connect();
    await second.shows('a', cwd);
    expect((await second.terminals.sync('a')).cwd).toBe(cwd);
  });

  test('an unknown terminal ignores typing and closing, and refuses the rest', async () => {
    const { terminals } = await createHome().connect();
    terminals.write('a', 'x');
    await terminals.close('a');
    for (const call of [
      terminals.sync('a'),
      terminals.read('a', 1),
      terminals.paste('a', 'x'),
      terminals.press('a', ['x']),
    ]) {
      await expect(call).rejects.toMatchObject({ code: 'not_found' });
    }
  });
});

describe('exits', () => {
  test('the exit comes after the last of the output', async () => {
    const home = createHome();
    const { terminals, exits, text } = await home.connect();
    for (const id of ['a', 'b', 'c', 'd']) {
      await terminals.start(id, home.sh('seq -f "строка %g" 30000; exit 7'));
      await exits(id);
      expect(terminals.get(id)).toMatchObject({ exit: { code: 7, signal: null }, foreground: null });
      expect(await text(id)).toMatch(/^[^\ufffd]*строка 30000$/);
    }
  });

  test('a killed process gives its signal, and then takes no input', async () => {
    const home = createHome();
    const { terminals, exits } = await home.connect();
    process.kill((await terminals.start('a', home.sh('exec cat'))).pid, 'SIGKILL');
    await exits('a');
    expect(terminals.get('a').exit.signal).toBe(9);
    terminals.write('a', 'x');
    await expect(terminals.paste('a', 'x')).rejects.toMatchObject({ code: 'refused' });
  });
});

describe('closing', () => {
  test('ends every process of the terminal, however it was detached, and no other', async () => {
    const home = createHome();
    const { terminals, shows, text } = await home.connect();
    const other = await terminals.start('other', home.bash());
    const shell = await terminals.start('a', home.bash());
    const job = `sh -c 'echo "pid=$$." >> pids; exec sleep 600'`;
    const jobs = [`${job} &`, `nohup ${job} >/dev/null 2>&1 &`, `(${job} </dev/null >/dev/null 2>&1 &)`];
    if (process.platform === 'linux') jobs.push(`setsid ${job} &`, `(setsid ${job} </dev/null >/dev/null 2>&1; :) &`);
    writeFileSync(path.join(home.folder, 'pids'), '');
    terminals.write('a', `${jobs.join('\r')}\rtail -f pids\r`);
    await shows('a', new RegExp(`(pid=\\d+\\.\\s*){${jobs.length}}`));
    const pids = [...(await text('a')).matchAll(/pid=(\d+)/g)].map(([, pid]) => Number(pid));
    await terminals.close('a');
    expect([shell.pid, ...pids].filter(isRunning)).toEqual([]);
    expect(terminals.get('a')).toBeUndefined();
    expect(isRunning(other.pid)).toBe(true);
  });

  test('kills a process that ignores being asked', async () => {
    const home = createHome();
    const { terminals, shows } = await home.connect();
    const { pid } = await terminals.start('a', home.sh('trap "" HUP TERM; echo ready; exec sleep 600'));
    await shows('a', 'ready');
    await terminals.close('a');
    expect(isRunning(pid)).toBe(false);
  });

  test('ends what an earlier process left running', async () => {
    const home = createHome();
    const { terminals, exits, text } = await home.connect();
    await terminals.start('a', home.sh('trap "" HUP; sleep 600 >/dev/null 2>&1 & echo $!'));
    await exits('a');
    const pid = Number(await text('a'));
    await terminals.start('a', home.bash());
    expect(isRunning(pid)).toBe(true);
    await terminals.close('a');
    expect(isRunning(pid)).toBe(false);
  });

  test('waits its turn behind a start', async () => {
    const home = createHome();
    const { terminals } = await home.connect();
    const [{ pid }] = await Promise.all([terminals.start('a', home.bash()), terminals.close('a')]);
    expect(terminals.list()).toEqual([]);
    expect(isRunning(pid)).toBe(false);
  });
});

describe('reading', () => {
  test('gives the last lines, with wrapped rows joined', async () => {
    const home = createHome();
    const { terminals, exits } = await home.connect();
    const long = `${'word '.repeat(60)}漢${'字'.repeat(100)}`;
    await terminals.start('a', home.launch('printf', [`first\n\n${long}\nlast   \n\n\n`]));
    await exits('a');
    expect(await terminals.read('a', 2)).toEqual({ text: `${long}\nlast`, truncated: true });
    expect(await terminals.read('a', 4)).toEqual({ text: `first\n\n${long}\nlast`, truncated: false });
  });

  test('a lowered scrollback applies at once only to new terminals', async () => {
    const home = createHome();
    const { terminals, exits, text } = await home.connect({ scrollback: 500 });
    watch(terminals, 'a');
    await terminals.start('a', home.sh('seq 2000'));
    await exits('a');
    expect((await text('a')).split('\n')).toHaveLength(523);
    terminals.setScrollback(100);
    watch(terminals, 'b');
    await terminals.start('b', home.sh('seq 2000'));
    await exits('b');
    expect((await text('a')).split('\n')).toHaveLength(523);
    expect((await text('b')).split('\n')).toHaveLength(123);
  });
});
