// An agent that only a manifest describes, from the manual's example, in and out of panes.
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, ROOT, test } from './harness';
import { restartWithoutEvidence } from './harness/outages';

const MANIFEST = readFileSync(path.join(ROOT, 'docs/agents.md'), 'utf8').match(/```json\n(.*?)```/s)[1];
const NOTIFY = 'sh ~/.codemux/hooks/notify.sh';
/** Each line that it reads is an event to send, then its text. It sends each twice, as hooks in two scopes would. */
const SPARROW = `#!/bin/sh
printf '\\033]0;Sparrow\\007'
while read -r event text; do
  case $event in
  quit) exit ;;
  borrow) echo '{"hook_event_name":"UserPromptSubmit","session_id":"c1"}' | ${NOTIFY} claude ;;
  *) for copy in 1 2; do
    echo "{\\"event\\":\\"$event\\",\\"session\\":\\"s$$\\",\\"prompt\\":\\"$text\\",\\"command\\":\\"$text\\",\\"message\\":\\"$text\\"}" | ${NOTIFY} sparrow
  done ;;
  esac
  echo "sent $event."
done
`;

/** As the user types. `send` would refuse all but a line that follows the start or the end of a turn. */
async function type(codemux, pane, ...lines) {
  for (const line of lines) {
    await codemux.call('terminal.input', { pane_id: pane, data: `${line}\r` });
    if (line !== 'quit') await codemux.expectText(pane, `sent ${line.split(' ')[0]}.`);
  }
}

const expectRefusal = async (codemux, pane, words) =>
  expect(await codemux.run(['send', pane, 'hello'])).toMatchObject({ code: 1, stderr: expect.stringContaining(words) });

test.beforeEach(({ codemux }) => {
  codemux.write('.codemux/manifests/sparrow.json', MANIFEST);
  codemux.write('bin/sparrow', SPARROW, 0o755);
  codemux.write('.bashrc', "PS1='\\[\\e]0;\\a\\]$ '\nPATH=~/bin:$PATH\n");
});

test('a new kind is recognised, prompted, followed and resumed, with no rebuild', async ({ codemux }) => {
  await codemux.serve();
  const pane = await codemux.workspace();
  await codemux.shell(pane, 'sparrow --model small');
  await codemux.cli('send', pane, 'borrow');
  await codemux.expectText(pane, 'sent borrow.');
  expect(await codemux.json('status', pane), "another agent's hooks mean nothing").toMatchObject({
    agent: 'sparrow',
    status: 'idle',
  });

  await expectRefusal(codemux, pane, 'has said nothing');
  await type(codemux, pane, 'prompt');
  await codemux.until(pane, 'working');
  await expectRefusal(codemux, pane, 'in mid-turn');
  await type(codemux, pane, 'end Shipped.');
  const { key, detail } = await codemux.until(pane, 'review');
  await codemux.expectText(pane, 'sent end.');
  const hooks = (await codemux.json('explain', pane)).evidence
    .map(({ what }) => what)
    .filter((what) => what.endsWith('hook'));
  expect([detail, hooks]).toEqual(['Shipped.', ['prompt hook', 'end hook']]);
  await codemux.cli('send', pane, 'next');
  await codemux.expectText(pane, 'sent next.');

  await codemux.reboot();
  await codemux.serve();
  await expect
    .poll(async () => (await codemux.pane(pane)).resume?.command)
    .toMatch(new RegExp(`sparrow --model small --session ${key}$`));
});

test('a session stays on offer if its keeper dies just after an Enter', async ({ codemux }) => {
  await codemux.serve();
  const pane = await codemux.workspace();
  await codemux.shell(pane, 'sparrow');
  await type(codemux, pane, 'prompt', 'end');
  await codemux.until(pane, 'review');
  const keeper = await codemux.keeperPid();
  await type(codemux, pane, 'next');
  process.kill(keeper, 'SIGKILL');
  await expect.poll(() => codemux.pane(pane)).toMatchObject({ resume: { agent: 'sparrow' } });
});

test('a session on offer keeps its title, and does not lend it to a new one', async ({ codemux }) => {
  await codemux.serve();
  const pane = await codemux.workspace();
  await codemux.shell(pane, 'sparrow');
  await codemux.cli('send', pane, 'prompt Ship it');
  await type(codemux, pane, 'end Shipped.');
  await codemux.until(pane, 'review');
  await codemux.reboot();
  await codemux.serve();
  await expect.poll(() => codemux.pane(pane)).toMatchObject({ title: 'Ship it', resume: { agent: 'sparrow' } });
  await codemux.shell(pane, 'sparrow');
  await expect.poll(() => codemux.pane(pane)).toMatchObject({ title: null, resume: null, agent: 'sparrow' });
});

test('after a restart, send does not press Enter into a question that Codemux no longer knows of', async ({
  codemux,
}) => {
  await codemux.serve();
  const pane = await codemux.workspace();
  await codemux.shell(pane, 'sparrow');
  await codemux.cli('send', pane, 'prompt');
  await type(codemux, pane, 'ask rm -r dist');
  await codemux.until(pane, 'permission');
  await restartWithoutEvidence(codemux, pane);
  expect([await codemux.status(pane), await codemux.alerts(pane)]).toEqual(['unknown', []]);
  await expectRefusal(codemux, pane, 'may be at a question');
  await codemux.cli('seen', pane);
  await expectRefusal(codemux, pane, 'may be at a question');
  expect(await codemux.text(pane)).not.toContain('hello');
});

test('a second agent takes the pane from one that is suspended', async ({ codemux }) => {
  await codemux.serve();
  const pane = await codemux.workspace();
  await codemux.shell(pane, 'sparrow');
  await codemux.cli('send', pane, 'prompt');
  await type(codemux, pane, 'end First.');
  await codemux.cli('keys', pane, 'C-z');
  await codemux.expectText(pane, 'Stopped');
  await codemux.shell(pane, 'sparrow');
  await expect(() => codemux.cli('send', pane, 'prompt')).toPass();
  await codemux.until(pane, 'working');
});

test('an agent that the user quits is not offered for resuming', async ({ codemux }) => {
  await codemux.serve();
  const pane = await codemux.workspace();
  await codemux.shell(pane, 'sparrow');
  await codemux.cli('send', pane, 'prompt');
  await type(codemux, pane, 'end', 'quit');
  await expect.poll(async () => (await codemux.json('explain', pane)).session_id).toBeNull();
  expect(await codemux.pane(pane)).toMatchObject({ status: 'review', resume: null });
});

test('an agent in another terminal is listed only with hooks everywhere, and its death is noticed', async ({
  codemux,
}) => {
  await codemux.serve();
  const sparrow = spawn(path.join(codemux.home, 'bin/sparrow'), { env: codemux.env });
  codemux.cleanUps.push(() => sparrow.kill());
  let output = '';
  sparrow.stdout.on('data', (data) => (output += data));
  const after = async (line) => {
    output = '';
    sparrow.stdin.write(`${line}\n`);
    await expect.poll(() => output).toContain('sent');
    return (await codemux.json('status')).sessions;
  };
  expect(await after('prompt')).toEqual([]);

  codemux.write('.codemux/hooks/everywhere/sparrow', '{"version":1}');
  await after('prompt');
  const [entry] = await after('ask npm publish');
  expect(entry).toMatchObject({
    key: `s${sparrow.pid}`,
    agent: 'sparrow',
    state: 'blocked',
    detail: 'Run: npm publish',
    pid: sparrow.pid,
  });
  expect(entry).not.toHaveProperty('pane_id');
  expect(await codemux.cli('status')).toMatch(/s\d+ +permission +sparrow/);

  sparrow.kill('SIGKILL');
  await expect.poll(async () => (await codemux.json('status')).sessions).toMatchObject([{ status: 'error' }]);
});
