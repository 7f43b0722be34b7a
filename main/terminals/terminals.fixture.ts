// A throw-away home with real keepers, for tests.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  appendFileSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { homePaths } from '../system/home';
import { endProcesses, refOf } from '../system/processes';
import { Archive } from './keeper/archive';
import { createEmulator } from './keeper/emulator';
import { connectTerminals } from './terminals';
import { parseMarkerName } from './wire';

const SIZE = { cols: 80, rows: 24 };

let bundles: string;

beforeAll(() => {
  bundles = mkdtempSync(path.join(tmpdir(), 'keeper-'));
  symlinkSync(path.join(import.meta.dirname, '../../node_modules'), path.join(bundles, 'node_modules'), 'junction');
  bundle('keeper/index.ts');
});

afterAll(() => rmSync(bundles, { recursive: true }));

function bundle(entry: string): string {
  const outfile = path.join(bundles, `${path.basename(entry, '.ts')}.cjs`);
  const entryPoints = [path.join(import.meta.dirname, entry)];
  buildSync({ entryPoints, outfile, bundle: true, platform: 'node', external: ['node-pty'] });
  return outfile;
}

const keeperScript = () => path.join(bundles, 'index.cjs');

/** The same keeper as another build. */
export function upgradedKeeperScript(): string {
  const script = path.join(bundles, 'upgraded.cjs');
  copyFileSync(keeperScript(), script);
  appendFileSync(script, '// upgraded\n');
  return script;
}

export function scratchFolder(): string {
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'cx-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export const isRunning = (pid: number) => refOf(pid) !== null;

export function createHome(name = 'home') {
  const folder = scratchFolder();
  const paths = homePaths(path.join(folder, name));
  mkdirSync(paths.run, { recursive: true });
  const env = { PATH: process.env.PATH, HOME: folder, LANG: 'C.UTF-8', TERM: 'xterm-256color', PS1: 'ready> ' };
  const launch = (file, args, shell = false) => ({ file, args, cwd: folder, env, shell });
  const keeperPids = () =>
    (existsSync(paths.run) ? readdirSync(paths.run) : [])
      .flatMap((file) => parseMarkerName(file)?.pid ?? [])
      .filter((pid) => pid !== process.pid && isRunning(pid));

  onTestFinished(() => endProcesses(keeperPids().flatMap((pid) => refOf(pid) ?? [])));

  async function connect({ script = keeperScript(), scrollback = 1000 } = {}) {
    const events = [];
    const terminals = await connectTerminals({
      paths,
      keeperScript: script,
      scrollback,
      onEvent: (e) => events.push(e),
    });
    terminals.startEvents();
    onTestFinished(() => terminals.disconnect({ end: true }));
    const text = async (id) => (await terminals.read(id, 10_000)).text;
    return {
      terminals,
      events,
      text,
      troubles: () => events.filter(({ type }) => type === 'trouble').map(({ message }) => message),
      shows: (id, expected) => expect.poll(() => text(id)).toMatch(expected),
      exits: (id) => expect.poll(() => terminals.get(id)?.exit).toBeTruthy(),
    };
  }

  /** With `inherited`, the app also has that descriptor, which its children inherit as Chromium's are. */
  async function startApp(launch, inherited = 'ignore') {
    const args = [bundle('app.fixture.ts'), paths.home, keeperScript(), JSON.stringify(launch)];
    const app = spawn(process.execPath, args, {
      stdio: ['ignore', 'pipe', 'inherit', ...Array(60).fill('ignore'), inherited],
    });
    onTestFinished(() => app.kill('SIGKILL'));
    await once(app.stdout, 'data');
    return app;
  }

  return {
    startApp,
    touch: (file) => writeFileSync(path.join(folder, file), ''),
    recorded: () => readFileSync(path.join(folder, 'input'), 'utf8'),
    folder,
    paths,
    keeperPids,
    connect,
    launch,
    sh: (script) => launch('sh', ['-c', script]),
    bash: () => launch('bash', ['--norc', '--noprofile'], true),
    /** Prints `output` in raw mode, and then keeps its input for `recorded`. */
    recorder: (output = '') =>
      launch('sh', ['-c', 'stty raw -echo; : > input; printf "%sready" "$0"; exec cat >> input', output]),
  };
}

/** A viewer with an emulator of its own, as the window is. */
export function watch(terminals, id, { size = SIZE, acks = true, scrollback = 1000 } = {}) {
  const emulator = createEmulator(size, scrollback);
  const viewer = { emulator, acks, snapshots: [], output: '', attachment: undefined, text };
  let archive: Archive;
  viewer.attachment = terminals.attach(id, size, {
    snapshot(screen) {
      viewer.snapshots.push(screen);
      emulator.resize(screen.cols, screen.rows);
      emulator._core._inputHandler.parse(`\x18\x1bc${screen.data}`);
      archive = new Archive(emulator, screen.older);
    },
    output(data) {
      viewer.output += data;
      emulator._core._inputHandler.parse(data);
      if (viewer.acks) viewer.attachment.ack(data.length);
    },
  });
  function text() {
    const { active } = emulator.buffer;
    const rows = Array.from({ length: active.length }, (_, y) => active.getLine(y));
    if (archive && active.type === 'normal') rows.splice(0, archive.rows, ...[...archive.upwards()].reverse());
    return rows
      .map((row) => row.translateToString(true))
      .join('\n')
      .trimEnd();
  }
  return viewer;
}
