// Support for GNU screen. Its server holds each client's terminal open. The server answers a query about the client on
// whose terminal the query command runs.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:fs';
import { mkdtemp, open, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { argvOf, environmentOf, hasOpen, loadArgsAndEnv, type ProcessInfo } from '../../system/processes';
import { Queue } from '../../system/queue';
import { type Keyboard, launchOf, type Multiplexer, type RunCommand } from './multiplexer';

/** The screen register that pastes go through. Users are unlikely to use this one themselves. */
const REGISTER = '%';
const DEFAULT_PREFIX = '\x01';

/** Each query listens on a socket with the same name, so two at once would collide. */
const queries = new Queue();

const isServer = ([program = '']: string[]) => path.basename(program) === 'SCREEN';

async function commandOf(client: ProcessInfo, server: number): Promise<RunCommand> {
  const { file, ...options } = await launchOf(client);
  return (args) =>
    queries.run(async () => {
      // screen only takes the name of its standard input, and reads nothing from it.
      const terminal = await open(client.tty ?? '', constants.O_RDONLY | constants.O_NOCTTY);
      try {
        const child = spawn(file, ['-S', String(server), ...args], {
          ...options,
          stdio: [terminal.fd, 'pipe', 'ignore'],
        });
        const [output, [code]] = await Promise.all([child.stdout && text(child.stdout), once(child, 'close')]);
        if (code !== 0) throw new Error(`screen exited with ${code}`);
        return output ?? '';
      } finally {
        await terminal.close();
      }
    });
}

/** screen does not pass on a program's request for bracketed pastes, so the client's terminal would send bare lines. */
function keyboardOf(screen: RunCommand, window: string): Keyboard {
  async function write(data: string): Promise<void> {
    const folder = await mkdtemp(path.join(tmpdir(), 'codemux-'));
    try {
      const file = path.join(folder, 'paste');
      await writeFile(file, data);
      // The @ prefix hides a command's status message. `-X` commands return at once, so the final `-Q` query waits
      // until the server has run them.
      await screen(['-X', '@readreg', REGISTER, file]);
      await screen(['-p', window, '-X', '@paste', REGISTER]);
      await screen(['-Q', '@number']);
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }
  return { paste: (text) => write(`\x1b[200~${text}\x1b[201~`), pressEnter: () => write('\r') };
}

export const screen: Multiplexer = {
  isServer,
  isClient: ([program = '']) => /^screen(-[\d.]+)?$/.test(path.basename(program)),

  async shownBy(client, table) {
    const servers = table().filter(({ pid, tty }) => !tty && isServer(argvOf(pid)));
    const attached = await Promise.all(servers.map(({ pid }) => hasOpen(pid, client.tty ?? '')));
    const server = servers[attached.indexOf(true)]?.pid;
    if (!server) return [];

    const windows = table().filter(({ parent, tty }) => parent === server && tty);
    // screen reduces each character of a title to one byte, which makes titles useless.
    const shown = { focused: true, title: '', prefixes: [DEFAULT_PREFIX] };
    const run = await commandOf(client, server);
    await loadArgsAndEnv(windows.map(({ pid }) => pid));
    const numberOf = ({ pid }: ProcessInfo) => environmentOf(pid).WINDOW ?? '';
    // The screen that comes with macOS takes no queries, and with one window none is needed.
    const number =
      windows[0] && windows.length === 1 ? numberOf(windows[0]) : (await run(['-Q', '@number'])).split(' ')[0];
    const [window, another] = windows.filter((one) => numberOf(one) === number);
    return window && !another ? [{ ...shown, pid: window.pid, keyboard: keyboardOf(run, numberOf(window)) }] : [];
  },
};
