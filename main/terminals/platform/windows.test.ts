// Windows itself is not run here. These follow node-pty's source, electron-builder's NSIS template and Microsoft's docs.
import { EventEmitter } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { argsToCommandLine } from 'node-pty/lib/windowsPtyAgent';
import { expect, onTestFinished, test, vi } from 'vitest';
import { homePaths } from '../../system/home';
import { splitCommandLine } from '../../system/processes/windows';
import { Pty } from '../keeper/pty';
import { Screen } from '../keeper/screen';
import { platform } from '.';

const fake = vi.hoisted(() => ({ pty: null, line: '' }));

vi.mock('.', async () => ({ platform: (await import('./windows')).windows('10.0.22631') }));
vi.mock('node-pty', () => ({
  spawn(file, args) {
    fake.line = argsToCommandLine(file, args);
    const events = new EventEmitter();
    fake.pty = Object.assign(events, { pid: 0, onData() {}, onExit: (listener) => events.on('exit', listener) });
    return fake.pty;
  },
}));

const SIZE = { cols: 80, rows: 3 };
const NODE = 'C:\\Program Files\\nodejs\\node.exe';
const SHIM = 'C:\\Users\\R&D\\AppData\\Roaming\\npm\\claude.cmd';
const text = fc.string({ unit: fc.constantFrom(...'a "\\&|<>^()!\té') });

const start = (file, args) => new Pty({ file, args, cwd: 'C:\\', env: {} }, SIZE, { onOutput() {}, onExit() {} });

function lineFor(file, args) {
  start(file, args);
  return fake.line;
}

test('a terminal has started only when node-pty knows its pid', async () => {
  const pty = start(NODE, []);
  const pid = pty.started.then(() => pty.pid);
  await new Promise(setImmediate);
  fake.pty.pid = 4312;
  fake.pty.emit('ready_datapipe');
  expect(await pid).toBe(4312);
});

test('a process that Windows could not create is a failed start', async () => {
  const pty = start(NODE, []);
  fake.pty.emit('exit', { exitCode: 193 });
  await expect(pty.started).rejects.toThrow('node.exe could not be started (Windows error 193)');
});

test('a program gets its arguments as they were given', () => {
  const roundTrip = (args) => {
    expect(splitCommandLine(lineFor(NODE, args))).toEqual([NODE, ...args]);
  };
  fc.assert(fc.property(fc.array(text), roundTrip), { examples: [[['"a" and "b"', 'two\nlines', '']]] });
});

test("cmd.exe finds no operator in a batch file's arguments", () => {
  const staysText = (args) => {
    // With /s it takes off the outer quotes. After that, each quote turns the operators off or on.
    const [, command] = lineFor(SHIM, args).match(/^\S+cmd\.exe \/d \/e:on \/v:off \/s \/c "(.*)"$/);
    expect(command.replace(/"[^"]*"/g, '').trim()).toBe('');
    expect(splitCommandLine(command)).toEqual([SHIM, ...args]);
  };
  fc.assert(fc.property(fc.array(text), staysText), { examples: [[['a&calc', 'say "hi" & calc']]] });
  // Quotes do not stop variables. An empty substring of one, put after each percent sign, does.
  expect(lineFor(SHIM, ['%PATH%'])).toContain('"%%cd:~,%PATH%%cd:~,%"');
});

test('what cmd.exe would cut short is refused', () => {
  expect(() => start(SHIM, ['one\ntwo'])).toThrow(/claude\.cmd is a batch file.*a line break/);
  expect(() => start(SHIM, ['x'.repeat(8191)])).toThrow('over 8191 characters');
});

test('a terminal that grows keeps its scrollback from the rows that ConPTY draws again', () => {
  const screen = new Screen({ size: SIZE, history: null, scrollback: 100 });
  screen.write('1\r\n2\r\n3\r\n4\r\n5');
  screen.resize({ cols: 80, rows: 5 });
  screen.write('\x1b[H3\x1b[K\r\n4\x1b[K\r\n5\x1b[K\r\n\x1b[K\r\n\x1b[K');
  expect(screen.lastLines(10).text).toBe('1\n2\n3\n4\n5');
  expect(screen.snapshot().windowsPty).toEqual({ backend: 'conpty', buildNumber: 22631 });
});

test('the keeper runs from a copy that the installer does not end, and a copy goes when its keeper has', async () => {
  const root = mkdtempSync(path.join(tmpdir(), 'cx-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const write = (file) => {
    mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
    writeFileSync(path.join(root, file), path.basename(file));
    return path.join(root, file);
  };
  const installed = {
    runtime: write('app/Codemux.exe'),
    script: write('app/resources/app.asar/dist/keeper.cjs'),
    companions: [],
  };
  for (const file of ['ffmpeg.dll', 'icudtl.dat', 'resources.pak']) write(`app/${file}`);
  write('app/resources/app.asar.unpacked/node_modules/node-pty/package.json');
  const paths = homePaths(path.join(root, 'home'));
  const marker = write('home/run/keeper-1-aaaa-4312');
  const copies = () => readdirSync(path.join(paths.home, 'keepers')).map((name) => name.split('-')[0]);

  const { runtime, script } = await platform.keeperProgram(installed, paths, 'aaaa');
  expect([runtime, script].map((file) => readFileSync(file, 'utf8'))).toEqual(['Codemux.exe', 'keeper.cjs']);
  expect(runtime.startsWith(paths.home)).toBe(true);
  expect(readdirSync(path.dirname(runtime), { recursive: true }).sort().join(' ')).toBe(
    'codemux-keeper.exe ffmpeg.dll icudtl.dat keeper.cjs node_modules node_modules/node-pty node_modules/node-pty/package.json',
  );

  await platform.keeperProgram(installed, paths, 'bbbb');
  expect(copies()).toEqual(['aaaa', 'bbbb']);
  rmSync(marker);
  await platform.keeperProgram(installed, paths, 'bbbb');
  expect(copies()).toEqual(['bbbb']);
});
