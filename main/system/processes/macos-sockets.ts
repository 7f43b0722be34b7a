// macOS: `netstat` lists every user's listening sockets cheaply, and `lsof` says which of this user's processes hold them.
import type { Holder, Listener } from './platform';

export const NETSTAT_ARGS = ['-a', '-n', '-W', '-p', 'tcp'];
export const LSOF_ARGS = ['-n', '-P', '-w', '-iTCP', '-sTCP:LISTEN', '-Fptn'];

const NETSTAT_ROW = /^tcp(4|6|46) +\d+ +\d+ +(\S+)\.(\d+) +\S+ +LISTEN\b/gm;

function listener(isIPv6: boolean, host: string, port: string): Listener {
  const address = host === '*' ? (isIPv6 ? '::' : '0.0.0.0') : host;
  return { port: Number(port), address, id: `${address} ${port}` };
}

export const parseNetstat = (output: string): Listener[] =>
  [...output.matchAll(NETSTAT_ROW)].map(([, version, host = '', port = '']) => listener(version !== '4', host, port));

/** Each line is one field: `p` starts a process, `t` is a socket's IP version, and `n` its address. */
export function parseHolders(output: string): Holder[] {
  let pid = 0;
  let isIPv6 = false;
  return output.split('\n').flatMap((line) => {
    if (line[0] === 'p') pid = Number(line.slice(1));
    if (line[0] === 't') isIPv6 = line === 'tIPv6';
    const [, host, port] = line.match(/^n\[?(.*?)\]?:(\d+)$/) ?? [];
    return host && port ? { id: listener(isIPv6, host, port).id, pid } : [];
  });
}
