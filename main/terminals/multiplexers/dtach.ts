// dtach has one terminal for each socket, and passes everything through. Its usage is `dtach -MODE SOCKET …`.
import path from 'node:path';
import { argvOf, cwdOf, loadOpenFiles, type ProcessInfo } from '../../system/processes';
import type { Multiplexer } from './multiplexer';

const isDtach = ([program = '']: string[]) => path.basename(program) === 'dtach';

const socketOf = ({ pid }: ProcessInfo) => path.resolve(cwdOf(pid) ?? '/', argvOf(pid)[2] ?? '');

export const dtach: Multiplexer = {
  isServer: isDtach,
  isClient: isDtach,

  async shownBy(client, table) {
    const servers = table().filter(({ pid, tty }) => !tty && isDtach(argvOf(pid)));
    await loadOpenFiles([client, ...servers].map(({ pid }) => pid));
    const [server, another] = servers.filter((one) => socketOf(one) === socketOf(client));
    const first = !another && table().find(({ parent, tty }) => parent === server?.pid && tty);
    return first ? [{ pid: first.pid, focused: true }] : [];
  },
};
