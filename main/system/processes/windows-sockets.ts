// Windows: `netstat` lists the sockets together with their processes.
import type { Holder, Listener } from './platform';

/** `-p TCP` would leave out IPv6. */
export const NETSTAT_ARGS = ['-a', '-n', '-o'];

/** The state is in the system's language, so a listener is known by its remote port, which is 0. */
const NETSTAT_ROW = /^ *TCP +\[?(\S+?)\]?:(\d+) +\S+:0 .* (\d+)\s*$/gm;

export const parseNetstat = (output: string): Listener[] =>
  [...output.matchAll(NETSTAT_ROW)].map(([, address = '', port, pid]) => ({
    port: Number(port),
    address,
    id: `${pid} ${address} ${port}`,
  }));

export const holderOf = (id: string): Holder => ({ id, pid: Number.parseInt(id, 10) });
