import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { holdersOf, listeners } from '.';
import { parseSocketTable } from './linux-sockets';
import { MacOS } from './macos';
import { Windows } from './windows';

const endpoints = (list) => list.map(({ address, port }) => `${address} ${port}`);

test.runIf(process.platform === 'linux')(
  'Linux lists real listeners and their holders, and no connection',
  async () => {
    const servers = ['127.0.0.1', '0.0.0.0', '::1', '::'].map((host) => createServer().listen(0, host));
    await Promise.all(servers.map((server) => once(server, 'listening')));
    const client = connect(servers[0].address().port, '127.0.0.1');
    await once(client, 'connect');
    onTestFinished(() => {
      client.destroy();
      for (const server of servers) server.close();
    });
    const ports = [...servers.map((server) => server.address().port), client.localPort];
    const own = (await listeners()).filter(({ port }) => ports.includes(port));
    expect(endpoints(own).sort()).toEqual(endpoints(servers.map((server) => server.address())).sort());
    const ids = own.map(({ id }) => id);
    expect(await holdersOf(ids, [process.ppid, process.pid])).toEqual(ids.map((id) => ({ id, pid: process.pid })));
  },
);

test('Linux writes an IPv4 address of an IPv6 socket, as Java uses, in its mapped form', () => {
  const row =
    '   0: 0000000000000000FFFF00000100007F:1F90 00000000000000000000000000000000:0000 0A 00000000:00000000 00:00000000 00000000  1000        0 4711 1 0000000000000000 100 0 0 10 0';
  expect(parseSocketTable(row)).toEqual([{ port: 8080, address: '::ffff:127.0.0.1', id: 'socket:[4711]' }]);
});

test("macOS matches netstat's listeners with lsof's processes", async () => {
  const outputs = {
    netstat: `Active Internet connections (including servers)
Proto Recv-Q Send-Q  Local Address                                 Foreign Address                               (state)
tcp4       0      0  127.0.0.1.3000                                127.0.0.1.52011                               ESTABLISHED
tcp4       0      0  127.0.0.1.3000                                *.*                                           LISTEN
tcp6       0      0  ::1.5173                                      *.*                                           LISTEN
tcp46      0      0  *.8080                                        *.*                                           LISTEN
tcp4       0      0  *.22                                          *.*                                           LISTEN
`,
    lsof: 'p501\nf21\ntIPv4\nn127.0.0.1:3000\np502\nf7\ntIPv6\nn[::1]:5173\nf8\ntIPv6\nn*:8080\n',
  };
  const mac = new MacOS(async (file) => ({ output: outputs[file], code: 0 }));
  const found = await mac.listeners();
  expect(endpoints(found)).toEqual(['127.0.0.1 3000', '::1 5173', ':: 8080', '0.0.0.0 22']);
  const ids = found.map(({ id }) => id);
  expect(await mac.holdersOf(ids, [501, 502])).toEqual([
    { id: ids[0], pid: 501 },
    { id: ids[1], pid: 502 },
    { id: ids[2], pid: 502 },
  ]);
});

test("Windows reads netstat's listeners in any language", async () => {
  const output = [
    'Aktive Verbindungen',
    '  Proto  Lokale Adresse         Remoteadresse          Status           PID',
    '  TCP    0.0.0.0:135            0.0.0.0:0              ABH\uFFFDREN         1100',
    '  TCP    127.0.0.1:3000         0.0.0.0:0              IN ASCOLTO       7204',
    '  TCP    127.0.0.1:3000         127.0.0.1:50110        HERGESTELLT      7204',
    '  TCP    [::1]:5173             [::]:0                 LISTENING        7300',
    '  UDP    0.0.0.0:5353           *:*                                     2200',
    '',
  ].join('\r\n');
  const windows = new Windows(async () => ({ output, code: 0 }));
  const found = await windows.listeners();
  expect(endpoints(found)).toEqual(['0.0.0.0 135', '127.0.0.1 3000', '::1 5173']);
  const ids = found.map(({ id }) => id);
  expect(await windows.holdersOf(ids, [7204, 7300])).toEqual([
    { id: ids[1], pid: 7204 },
    { id: ids[2], pid: 7300 },
  ]);
});

test('a netstat that fails is not taken for a machine without listeners', async () => {
  for (const Platform of [MacOS, Windows]) expect(await new Platform(async () => null).listeners()).toBeNull();
});
