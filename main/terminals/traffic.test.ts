import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { ACK_STEP_CHARS } from '../../protocol/limits';
import { createHome, watch } from './terminals.fixture';

async function recording(output = '', viewers = 0) {
  const home = createHome();
  const app = await home.connect();
  for (let count = 0; count < viewers; count++) watch(app.terminals, 'a');
  await app.terminals.start('a', home.recorder(output));
  await app.shows('a', 'ready');
  return { ...app, home };
}

describe('input', () => {
  test.each([0, 2])('queries are answered once and in order, with %i viewers', async (viewers) => {
    const { terminals, home } = await recording('\x1b]7501;?\x1b\\\x1b[?u\x1b[c', viewers);
    watch(terminals, 'a');
    terminals.write('a', '.');
    await expect.poll(home.recorded).toBe('\x1b]7501;?\x1b\\\x1b[?0u\x1b[?1;2c.');
  });

  test('emoji are as wide as on screen', async () => {
    const { home } = await recording('🙂👩‍💻漢\x1b[6n');
    await expect.poll(home.recorded).toBe('\x1b[1;7R');
  });

  test('binary input goes in byte for byte', async () => {
    const { terminals, home } = await recording();
    terminals.write('a', '\xe9', true);
    terminals.write('a', '\xe9');
    await expect.poll(() => [...readFileSync(path.join(home.folder, 'input'))]).toEqual([0xe9, 0xc3, 0xa9]);
  });

  test('large pastes arrive whole, each in one pair of brackets, also after Ctrl+C', async () => {
    const { terminals, home } = await recording('\x1b[?2004h');
    const lines = Array.from({ length: 750 }, (_, n) => `\tстрока ${n}\n`).join('');
    const megabyte = 'sixteen bytes..\n'.repeat(65_536);
    await terminals.paste('a', lines);
    await terminals.paste('a', megabyte);
    await terminals.press('a', ['C-c']);
    await terminals.paste('a', megabyte);
    const expected = [lines, megabyte].map((text) => `\x1b[200~${text}\x1b[201~`);
    await expect.poll(() => home.recorded() === `${expected.join('')}\x03${expected[1]}`).toBe(true);
  });

  test('input for a program that reads none is bounded', async () => {
    const home = createHome();
    const { terminals, shows } = await home.connect();
    await terminals.start('a', home.sh('stty raw -echo; echo ready; exec sleep 600'));
    await shows('a', 'ready');
    const pastes = Array.from({ length: 10 }, () => terminals.paste('a', 'x'.repeat(1024 * 1024)));
    await expect(Promise.all(pastes)).rejects.toMatchObject({ code: 'limit' });
  });

  test("keys follow the program's modes, and none is pressed if one is unknown", async () => {
    const { terminals, home } = await recording('\x1b[?1h');
    await expect(terminals.press('a', ['x', 'Nope'])).rejects.toMatchObject({ code: 'invalid_request' });
    await terminals.press('a', ['Up', 'Escape', 'Enter']);
    await expect.poll(home.recorded).toBe('\x1bOA\x1b\r');
  });
});

describe('viewers', () => {
  test('those that join during a flood miss and repeat nothing @full', async () => {
    const home = createHome();
    const { terminals, exits } = await home.connect();
    const join = () => watch(terminals, 'a', { scrollback: 100_000 });
    const viewers = [join()];
    const flood = `n=0; until [ -e stop ]; do n=$((n+1)); printf '\\033[3%dm%d ' $((n%8)) $n; printf '\\033['; printf '0m\\n'; done`;
    await terminals.start('a', home.sh(flood));
    while (viewers.length < 6) {
      await expect.poll(() => viewers.at(-1).output, { interval: 1 }).not.toBe('');
      viewers.push(join());
    }
    home.touch('stop');
    await exits('a');
    await terminals.sync('a');
    const last = Number((await terminals.read('a', 1)).text);
    for (const viewer of viewers) {
      const numbers = viewer.text().split('\n').map(Number);
      expect(numbers.join()).toBe(numbers.map((_, index) => last - numbers.length + 1 + index).join());
    }
  });

  test('the latest size wins, and the others are redrawn', async () => {
    const home = createHome();
    const { terminals, shows } = await home.connect();
    await terminals.start('a', home.bash());
    const [one, two] = [watch(terminals, 'a'), watch(terminals, 'a')];
    two.attachment.resize({ cols: 50, rows: 10 });
    terminals.write('a', 'stty size\r');
    await shows('a', '10 50');
    expect(one.snapshots.map(({ cols }) => cols)).toEqual([80, 50]);
    expect(two.snapshots.map(({ cols }) => cols)).toEqual([80]);
  });

  test('one that has detached gets nothing', async () => {
    const home = createHome();
    const { terminals, shows } = await home.connect();
    await terminals.start('a', home.launch('cat', []));
    const viewer = watch(terminals, 'a');
    viewer.attachment.detach();
    terminals.write('a', 'hello');
    await shows('a', 'hello');
    expect([viewer.snapshots, viewer.output]).toEqual([[], '']);
  });
});

describe('flow control', () => {
  const FLOOD = 'read go; seq 300000';

  test('a slow viewer holds the program up, and sees everything', async () => {
    const home = createHome();
    const { terminals } = await home.connect();
    const viewer = watch(terminals, 'a', { acks: false });
    await terminals.start('a', home.sh(FLOOD));
    terminals.write('a', '\r');
    let acknowledged = 0;
    let worstLag = 0;
    const drawSome = () => {
      worstLag = Math.max(worstLag, viewer.output.length - acknowledged);
      for (let step = 0; step < 8 && viewer.output.length - acknowledged >= ACK_STEP_CHARS; step++) {
        viewer.attachment.ack(ACK_STEP_CHARS);
        acknowledged += ACK_STEP_CHARS;
      }
      return terminals.get('a').exit;
    };
    await expect.poll(drawSome).toBeTruthy();
    expect(worstLag).toBeLessThan(1_400_000);
    expect(viewer.snapshots).toHaveLength(1);
    expect(viewer.output === `\r\n${Array.from({ length: 300_000 }, (_, n) => `${n + 1}\r\n`).join('')}`).toBe(true);
  });

  test('a frozen viewer is left behind, and redrawn when it has caught up', async () => {
    const home = createHome();
    const { terminals, exits } = await home.connect();
    const [frozen, lively] = [watch(terminals, 'a', { acks: false }), watch(terminals, 'a')];
    await terminals.start('a', home.sh(FLOOD));
    terminals.write('a', '\r');
    await exits('a');
    expect(lively.text()).toMatch(/300000$/);
    expect(frozen.output.length).toBeLessThan(1_400_000);
    frozen.attachment.ack(frozen.output.length - (frozen.output.length % ACK_STEP_CHARS));
    await expect.poll(frozen.text).toBe(lively.text());
  });

  test('a program that exits while it is held up loses no output', async () => {
    const home = createHome();
    const { terminals, exits, text } = await home.connect();
    const viewer = watch(terminals, 'a', { acks: false });
    await terminals.start('a', home.sh('read go; seq 145500; read go; seq 300'));
    terminals.write('a', '\r');
    await expect.poll(() => viewer.output.length).toBeGreaterThan(64 * ACK_STEP_CHARS);
    terminals.write('a', '\r');
    await exits('a');
    expect(await text('a')).toMatch(/145500\n.*\n300$/s);
  });

  test('a hidden program gives way to typing elsewhere, and still finishes with all its output', async () => {
    const home = createHome();
    const { terminals, text } = await home.connect();
    await terminals.start('typed', home.sh('cat'));
    watch(terminals, 'typed');
    await terminals.start('a', home.sh('seq 50000'));
    const typeOn = () => {
      terminals.write('typed', 'x');
      return terminals.get('a').exit;
    };
    await expect.poll(typeOn, { interval: 5 }).toBeTruthy();
    expect(await text('a')).toMatch(/49999\n50000$/);
  });

  test.each(['SIGSTOP', 'SIGKILL'])('an app that got %s while watching stalls nothing', async (signal) => {
    const home = createHome();
    const app = await home.startApp(home.sh(`until [ -e go ]; do sleep 0.02; done; seq 300000; : > finished; cat`));
    app.kill(signal);
    home.touch('go');
    await expect.poll(() => existsSync(path.join(home.folder, 'finished'))).toBe(true);
  });
});
