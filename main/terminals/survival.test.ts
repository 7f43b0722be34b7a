import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createHome, isRunning, upgradedKeeperScript, watch } from './terminals.fixture';
import { keeperFiles, PROTOCOL_VERSION } from './wire';

const DIVIDER = '── Restored output ends here ──';
const MODES = '\x1b[?1049h\x1b[?1002h\x1b[?1006h\x1b[>1u\x1b[?25l';
const EVIDENCE = '\x1b]2;Busy\x07\x1b]7501;state=blocked\x07';

const modesOf = ({ emulator }) => ({
  screen: emulator.buffer.active.type,
  mouse: `${emulator.modes.mouseTrackingMode} ${emulator._core.mouseStateService.activeEncoding}`,
  keyboard: emulator._core.coreService.kittyKeyboard.flags,
  cursor: emulator.modes.showCursor,
});

const savedFile = (home) => path.join(home.paths.scrollback, 'a.json');

describe('without the app', () => {
  test('a process, its screen, modes and evidence outlive a kill', async () => {
    const home = createHome();
    const app = await home.startApp(home.recorder(MODES + EVIDENCE));
    app.kill('SIGKILL');
    await once(app, 'exit');
    const { terminals, shows } = await home.connect();
    await shows('a', 'ready');
    const viewer = watch(terminals, 'a');
    const info = await terminals.sync('a');
    expect(info).toMatchObject({ exit: null, title: 'Busy', reports: { serial: 1, records: [{ state: 'blocked' }] } });
    expect(viewer.text()).toBe('ready');
    expect(modesOf(viewer)).toEqual({ screen: 'alternate', mouse: 'drag SGR', keyboard: 1, cursor: false });
    terminals.write('a', '\x1b[<64;1;1M');
    await expect.poll(home.recorded).toBe('\x1b[<64;1;1M');
  });

  test('the keeper holds on to nothing that the app had open', async () => {
    const home = createHome();
    const app = await home.startApp(home.bash(), 'pipe');
    const closed = once(app.stdio.at(-1).resume(), 'close');
    app.kill('SIGKILL');
    await closed;
    expect(home.keeperPids()).toHaveLength(1);
  });

  test('queries are answered, and reports and the exit are kept', async () => {
    const home = createHome();
    const first = await home.connect();
    const script = `stty raw; until [ -e go ]; do sleep 0.02; done; printf '\\033[c'; head -c 7; printf '${EVIDENCE}'; exit 3`;
    const { pid } = await first.terminals.start('a', home.sh(script));
    await first.terminals.disconnect({ end: false });
    home.touch('go');
    await expect.poll(() => isRunning(pid)).toBe(false);
    const { terminals, exits } = await home.connect();
    await exits('a');
    expect(terminals.list()).toMatchObject([{ pid, exit: { code: 3 }, reports: { serial: 1 } }]);
    expect(first.events.map(({ type }) => type)).not.toContain('lost');
  });

  test('a frozen app gets the latest of a flood of reports, not all of it @full', async () => {
    const home = createHome();
    const reports = `for n in $(seq 1500); do printf '\\033]7501;state=working:id=%s:msg=${'QUFB'.repeat(600)}\\007' $((n%40)); done`;
    const app = await home.startApp(home.sh(`until [ -e go ]; do sleep 0.02; done; ${reports}; : > finished; cat`));
    app.kill('SIGSTOP');
    home.touch('go');
    await expect.poll(() => existsSync(path.join(home.folder, 'finished'))).toBe(true);
    let serials = '';
    app.stdout.on('data', (text) => {
      serials += text;
    });
    app.kill('SIGCONT');
    await expect.poll(() => serials).toMatch(/^1500$/m);
    expect(serials.split('\n').length).toBeLessThan(500);
  });

  test('the keeper and its processes outlive a deleted home for as long as the app does', async () => {
    const home = createHome();
    const { terminals } = await home.connect();
    const { pid } = await terminals.start('a', home.bash());
    const pids = [pid, ...home.keeperPids()];
    rmSync(home.paths.home, { recursive: true, maxRetries: 3 });
    // Nothing announces a round of housekeeping, and two fit in this.
    await new Promise((resolve) => setTimeout(resolve, 2200));
    expect((await terminals.sync('a')).exit).toBeNull();
    await terminals.disconnect({ end: false });
    await expect.poll(() => pids.filter(isRunning)).toEqual([]);
    expect(existsSync(home.paths.home)).toBe(false);
  });

  test('a keeper at rest whose socket was cleaned away can be found again @full', async () => {
    const home = createHome();
    const first = await home.connect();
    const { pid } = await first.terminals.start('a', home.bash());
    await first.terminals.disconnect({ end: false });
    await expect.poll(() => existsSync(savedFile(home))).toBe(true);
    // One more round of housekeeping follows a save. After it, only the removal itself can wake the keeper.
    await new Promise((resolve) => setTimeout(resolve, 1200));
    rmSync(home.paths.run, { recursive: true });
    await expect.poll(home.keeperPids).toHaveLength(1);
    expect((await home.connect()).terminals.get('a').pid).toBe(pid);
  });
});

describe('a new process in an old terminal', () => {
  const endings = {
    'a kill of the process': async ({ terminals, exits }) => {
      process.kill(terminals.get('a').pid, 'SIGKILL');
      await exits('a');
    },
    'a shutdown': async ({ terminals, events }, home) => {
      const { pid } = terminals.get('a');
      process.kill(pid, 'SIGTERM');
      await expect.poll(() => isRunning(pid)).toBe(false);
      process.kill(home.keeperPids()[0], 'SIGTERM');
      await expect.poll(() => events.at(-1)).toEqual({ type: 'lost', id: 'a' });
      expect(events.filter(({ terminal }) => terminal?.exit)).toEqual([]);
    },
    'a kill of the keeper': async ({ terminals, events }, home) => {
      const { pid } = terminals.get('a');
      await expect.poll(() => existsSync(savedFile(home))).toBe(true);
      process.kill(home.keeperPids()[0], 'SIGKILL');
      await expect.poll(() => events.at(-1)).toEqual({ type: 'lost', id: 'a' });
      expect(terminals.list()).toEqual([]);
      await expect.poll(() => isRunning(pid)).toBe(false);
    },
  };

  test.each(Object.keys(endings))('after %s has the old text, default modes and no old replies', async (ending) => {
    const home = createHome();
    const app = await home.connect();
    const viewer = watch(app.terminals, 'a');
    await app.terminals.start('a', home.recorder(`before\r\n${MODES}${EVIDENCE}\x1b[H\x1b[c\x1b]11;?\x07`));
    await app.shows('a', 'ready');
    await endings[ending](app, home);

    const info = await app.terminals.start('a', home.recorder('again '));
    expect(info).toMatchObject({ exit: null, title: '', reports: { serial: 0, records: [] } });
    // Only text that was read back from disk gets the divider.
    const divider = ending === 'a kill of the process' ? '' : `${DIVIDER}\n`;
    await expect.poll(viewer.text).toBe(`before\nready\n${divider}again ready`);
    expect(modesOf(viewer)).toEqual({ screen: 'normal', mouse: 'none DEFAULT', keyboard: 0, cursor: true });
    await app.terminals.press('a', ['C-c']);
    await expect.poll(home.recorded).toBe('\x03');
  });
});

describe('saved scrollback', () => {
  async function runAndEnd(home, word) {
    const app = await home.connect();
    const { pid } = await app.terminals.start('a', home.sh(`echo ${word}; exec cat`));
    await app.shows('a', word);
    const text = await app.text('a');
    const pids = [pid, ...home.keeperPids()];
    await app.terminals.disconnect({ end: true });
    expect(isRunning(pid)).toBe(false);
    await expect.poll(() => pids.filter(isRunning)).toEqual([]);
    return { text, troubles: app.troubles() };
  }

  function homeWith(content) {
    const home = createHome();
    mkdirSync(home.paths.scrollback);
    writeFileSync(savedFile(home), content);
    return home;
  }

  test('is private, and returns after the terminals were ended', async () => {
    const home = createHome();
    await runAndEnd(home, 'one');
    expect(statSync(savedFile(home)).mode & 0o777).toBe(0o600);
    expect(await runAndEnd(home, 'two')).toEqual({ text: `one\n${DIVIDER}\ntwo`, troubles: [] });
    expect(readdirSync(home.paths.run)).toEqual([]);
  });

  test('returns whole when most of it is packed', async () => {
    const home = createHome();
    const numbers = Array.from({ length: 3000 }, (_, n) => n + 1).join('\n');
    for (const [script, expected] of [
      ['seq 3000; exec cat', numbers],
      ['exec cat', `${numbers}\n${DIVIDER}`],
    ]) {
      const { terminals, text } = await home.connect({ scrollback: 5000 });
      await terminals.start('a', home.sh(script));
      await expect.poll(() => text('a')).toBe(expected);
      await terminals.disconnect({ end: true });
      expect(JSON.parse(readFileSync(savedFile(home), 'utf8')).older).toHaveLength(4);
    }
  });

  test('from before there were packs still opens', async () => {
    const home = homeWith('{"version":1,"cols":80,"rows":24,"text":"old"}');
    expect(await runAndEnd(home, 'new')).toEqual({ text: `old\n${DIVIDER}\nnew`, troubles: [] });
  });

  test('is saved to its last line when its terminal is closed', async () => {
    const home = createHome();
    const app = await home.connect();
    await app.terminals.start('a', home.sh('echo one; exec cat'));
    await app.shows('a', 'one');
    await app.terminals.close('a');
    await app.terminals.disconnect({ end: false });
    expect(await runAndEnd(home, 'two')).toEqual({ text: `one\n${DIVIDER}\ntwo`, troubles: [] });
  });

  const badPack = '{"version":1,"cols":80,"rows":24,"text":"","older":[{"cols":80,"rows":1,"deflated":"AAAA"}]}';
  test.each(['', '{"version":1,"cols":80,"ro', 'null', badPack])(
    'that is damaged (%j) is set aside',
    async (content) => {
      const home = homeWith(content);
      const { text, troubles } = await runAndEnd(home, 'one');
      expect([text, troubles]).toEqual(['one', [expect.stringContaining('damaged')]]);
      expect(readFileSync(troubles[0].split('set aside as ')[1], 'utf8')).toBe(content);
    },
  );

  test('from a newer version is left untouched', async () => {
    const home = homeWith('{"version":2}');
    expect(await runAndEnd(home, 'one')).toEqual({ text: 'one', troubles: [expect.stringContaining('newer')] });
    expect(readFileSync(savedFile(home), 'utf8')).toBe('{"version":2}');
  });

  test('that cannot be written is reported once', async () => {
    const home = createHome();
    const { terminals, troubles } = await home.connect();
    for (const id of ['a', 'b']) await terminals.start(id, home.bash());
    writeFileSync(home.paths.scrollback, '');
    await terminals.disconnect({ end: true });
    expect(troubles()).toEqual([expect.stringContaining('cannot be saved')]);
  });
});

describe('after an upgrade', () => {
  test('old terminals stay reachable, new and restarted ones move on, and the empty old keeper exits', async () => {
    const home = createHome();
    const old = await home.connect();
    const kept = await old.terminals.start('kept', home.bash());
    await old.terminals.start('ended', home.sh('echo old words'));
    await old.exits('ended');
    const [oldKeeper] = home.keeperPids();
    await old.terminals.disconnect({ end: false });

    const { terminals, shows } = await home.connect({ script: upgradedKeeperScript() });
    const viewer = watch(terminals, 'ended');
    await terminals.start('new', home.bash());
    await terminals.start('ended', home.sh('echo new words; cat'));
    await expect.poll(viewer.text).toBe(`old words\n${DIVIDER}\nnew words`);
    expect(home.keeperPids()).toHaveLength(2);
    terminals.write('kept', 'echo pid $$\r');
    await shows('kept', `pid ${kept.pid}`);

    await terminals.close('kept');
    await expect.poll(() => isRunning(oldKeeper)).toBe(false);
    expect(terminals.list().map(({ id, exit }) => [id, exit])).toEqual([
      ['new', null],
      ['ended', null],
    ]);
  });

  test('a keeper with a newer protocol is reported and left alone', async () => {
    const home = createHome();
    const files = keeperFiles(home.paths, {
      kind: 'keeper',
      protocol: PROTOCOL_VERSION + 1,
      build: 'abc',
      pid: process.pid,
    });
    const heard = [];
    const server = net.createServer((socket) => socket.on('data', (data) => heard.push(data))).listen(files.socket);
    onTestFinished(() => void server.close());
    writeFileSync(files.marker, '');
    const { terminals, troubles } = await home.connect();
    await terminals.start('a', home.bash());
    await terminals.disconnect({ end: true });
    expect(troubles()).toEqual([expect.stringContaining('A newer Codemux')]);
    expect([heard, existsSync(files.marker)]).toEqual([[], true]);
  });

  test('what a dead keeper left is cleared away', async () => {
    const home = createHome();
    const first = await home.connect();
    await first.terminals.start('a', home.bash());
    process.kill(home.keeperPids()[0], 'SIGKILL');
    await expect.poll(home.keeperPids).toEqual([]);
    await expect.poll(() => first.terminals.list()).toEqual([]);
    const { terminals, events } = await home.connect();
    expect([terminals.list(), events, readdirSync(home.paths.run)]).toEqual([[], [], []]);
  });
});
