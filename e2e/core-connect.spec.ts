// `codemux connect` against a real sshd: what it says when it cannot, and what it lets the other machine do.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import WebSocket from 'ws';
import { test as base, CLI, expect, ROOT } from './harness';
import { farMachine } from './harness/sshd';

const VERSION = JSON.parse(readFileSync(`${ROOT}/package.json`, 'utf8')).version;

const test = base.extend({ far: farMachine });

/** A relay that answers the first ping with this version, and then says `rest` once a window has spoken. */
const scriptedRelay = (far, version, rest = []) =>
  far.write(
    'relay',
    `#!/bin/sh
    echo 'codemux relay 1'
    while read -r channel line; do
      if [ $channel = 0 ]; then echo '0 {"id":1,"result":{"version":"${version}"}}'
      else printf '%s\\n' ${rest.map((line) => `'1 ${line}'`).join(' ')}; fi
    done`,
    0o755,
  );

test('each reason why it cannot connect is told in one line, with its remedy @full', async ({ codemux, far }) => {
  async function expectFailure(words, options = [], env = {}) {
    const { code, stderr } = await codemux.run(['connect', '--browser', '-F', far.sshConfig, ...options, 'devbox'], {
      env,
    });
    expect({ code, lines: stderr.trim().split('\n') }).toEqual({ code: 1, lines: [expect.stringMatching(words)] });
  }

  expect(await codemux.run(['connect', '-F', far.sshConfig, '--', '-V'])).toMatchObject({ code: 2 });
  await expectFailure(/ssh is not on the PATH; install/, [], { PATH: codemux.project });
  await expectFailure(/devbox cannot run codemux .*not found.*--codemux/);
  await expectFailure(/not running on devbox; start `codemux serve`/, ['--codemux', far.command.join(' ')]);
  await expectFailure(/devbox runs Codemux 99.0.0, and this is/, ['--codemux', scriptedRelay(far, '99.0.0')]);
  const old = far.write('old', '#!/bin/sh\necho "error: too many arguments" >&2; exit 2', 0o755);
  await expectFailure(/too old to connect to/, ['--codemux', old]);

  far.write(`${far.root}/user.pub`, '');
  await expectFailure(/could not log in to devbox: .*Permission denied/);
  far.write(far.knownHosts, '');
  await expectFailure(/Host key verification failed/);
  expect(readFileSync(far.knownHosts, 'utf8')).toBe('');
  far.cut();
  await expectFailure(/could not log in to devbox: .*Connection (closed|reset)/);
  expect(far.clients()).toEqual([]);
});

test('the other machine cannot speak for this one, and even a kill leaves no ssh behind', async ({ codemux, far }) => {
  const relay = scriptedRelay(far, VERSION, [
    '{"event":"command","data":{"id":"edit.paste"}}',
    '{"event":"link","data":{"host":"another","problem":null}}',
    'no JSON',
    '{"id":7,"result":"last"}',
  ]);
  // With no display, it serves a browser.
  const args = [CLI, 'connect', '-F', far.sshConfig, '--codemux', relay, 'devbox'];
  const command = spawn(process.execPath, args, { env: { ...codemux.env, DISPLAY: '' } });
  codemux.cleanUps.push(() => command.kill());
  const [url] = String(await once(command.stdout, 'data')).match(/http:\S+/);

  const heard = [];
  const socket = new WebSocket(`${url.replace('http', 'ws')}socket`).on('error', () => {});
  await once(
    socket.on('message', (data) => heard.push(JSON.parse(data))),
    'open',
  );
  socket.send('{"id":7,"method":"window.attach"}');
  await expect
    .poll(() => heard)
    .toEqual([
      { event: 'link', data: { host: 'devbox', problem: null } },
      { id: 7, result: 'last' },
    ]);

  expect(far.clients()).toHaveLength(1);
  command.kill('SIGKILL');
  await expect.poll(() => far.clients()).toEqual([]);
});
