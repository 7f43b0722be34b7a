// The ports in `workspace list`.
import { expect, test } from './harness';
import { Chat } from './harness/chat';
import { tmuxOf } from './harness/multiplexers';
import { installServer, listedPorts, offsets } from './ports.fixture';
import { installScriptedChat } from './stand-ins';

test.skip(process.platform !== 'linux', 'needs setsid');

const port = (offset) => `$((CODEMUX_PORT + ${offset}))`;

test("a workspace's servers are listed, also when detached or after a restart, and an agent's port is not", async ({
  codemux,
}) => {
  const server = installServer(codemux);
  const agent = codemux.write('bin/claude', `#!${process.execPath}\nrequire('${codemux.home}/server.cjs');`, 0o755);
  installScriptedChat(codemux);
  await codemux.serve();
  const [first, second] = [await codemux.workspace(), await codemux.workspace()];
  const detached = `(nohup ${server} ${port(1)} ::1 &>/dev/null &); setsid -f ${server} ${port(2)} :: &>/dev/null`;
  await codemux.shell(first, `${agent} ${port(5)} & ${detached}; ${server} ${port(0)}`);
  await codemux.shell(second, `${server} ${port(3)} 0.0.0.0`);
  const chat = await Chat.open(codemux, 'scripted');
  await chat.turn(`shell setsid ${server} ${port(4)} >/dev/null 2>&1 &`);
  await expect.poll(() => offsets(codemux)).toEqual({ w1: [0, 1, 2], w2: [3], w3: [4] });

  const before = await listedPorts(codemux);
  expect(before.w2).toEqual([
    { port: expect.any(Number), pid: expect.any(Number), command: expect.stringMatching(/^node .*server\.cjs/) },
  ]);
  await codemux.kill();
  await codemux.serve();
  expect(await listedPorts(codemux)).toMatchObject({ w1: before.w1, w2: before.w2 });
  process.kill(before.w1[1].pid);
  await expect.poll(async () => (await offsets(codemux)).w1).toEqual([0, 2]);
});

test('servers under one tmux server go to the workspaces that run them @full', async ({ codemux }) => {
  const server = installServer(codemux);
  const tmux = tmuxOf(codemux);
  await codemux.serve();
  await tmux.session('one', codemux.project);
  await expect.poll(() => tmux.run('show-options', '-g', 'update-environment')).toContain('CODEMUX_PORT');
  const other = codemux.folder('code/other');
  const second = await tmux.session('two', other);
  await codemux.shell(second, 'echo "root:$CODEMUX_ROOT"');
  await codemux.expectText(second, `root:${other}`);
  expect(tmux.run('show-options', '-g', 'update-environment').match(/CODEMUX_\w+/g)).toHaveLength(2);
  await codemux.shell(second, `cd /; ${server} ${port(1)}`);
  tmux.run('new-window', '-d', '-t', 'two', '-c', other, `${server} ${port(2)}`);
  tmux.run('new-window', '-d', '-t', 'one', '-c', codemux.project, `${server} ${port(3)}`);
  await expect.poll(() => offsets(codemux)).toEqual({ w1: [3], w2: [1, 2] });
  await codemux.kill();
  await codemux.serve();
  await expect.poll(() => offsets(codemux)).toEqual({ w1: [3], w2: [1, 2] });
});
