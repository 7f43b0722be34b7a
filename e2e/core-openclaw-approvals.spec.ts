// OpenClaw's approvals as questions, with a script in place of its command. The real one is in agents-openclaw.spec.ts.
import { readFileSync } from 'node:fs';
import { expect, test } from './harness';
import { herdrClient, line } from './harness/socket';

const OFTEN = { intervals: [20] };
/** Logs its arguments, prints the file that is named after its subcommand, and fails if that holds an error. */
const COMMAND = '#!/bin/sh\necho "$*" >>~/calls\ncat ~/$2\n! grep -q cli_error ~/$2\n';
const failure = (message) => JSON.stringify({ ok: false, error: { type: 'cli_error', message } }, null, 2);

test('approvals are asked only once that is turned on, and only an answer resolves one', async ({ codemux }) => {
  codemux.write('bin/openclaw', COMMAND, 0o755);
  codemux.write('.bash_profile', 'PATH=~/bin:$PATH\n');
  const log = codemux.write('calls', '');
  const calls = (word) => readFileSync(log, 'utf8').match(new RegExp(`(?<=^approvals )${word}.*`, 'gm')) ?? [];
  const expiresAtMs = Date.now() + 600_000;
  const pend = (...ids) => {
    const approvals = ids.map((id) => ({
      id,
      kind: 'exec',
      agentId: 'ops',
      summary: `touch ${id}`,
      createdAtMs: 1,
      expiresAtMs,
    }));
    codemux.write('pending', `A warning\n${JSON.stringify({ approvals })}`);
  };
  const asked = async () => (await codemux.call('question.list')).map(({ text }) => text.replace('Run: touch ', ''));
  const answer = async (choice) => {
    const [{ id, subagent }] = await codemux.call('question.list');
    expect(subagent).toBe('ops');
    await codemux.call('question.answer', { question_id: id, choices: [choice] });
  };
  pend('a', 'b', 'c');
  await Promise.all([codemux.serve(), codemux.cli('hooks', 'install', 'openclaw')]);

  let heard = '';
  const plugin = herdrClient(codemux)
    .open()
    .on('data', (data) => (heard += data));
  plugin.write(line('openclaw.attend'));
  await expect.poll(() => heard, OFTEN).toContain('{"answering":false}');
  await codemux.call('openclaw.changed');
  await codemux.cli('hooks', 'install', 'openclaw', '--ask');
  await expect.poll(asked, OFTEN).toEqual(['a', 'b', 'c']);
  expect(calls('pending')).toHaveLength(1);
  expect(heard).toContain('{"event":"openclaw","data":{"answering":true}}');

  await test.step('a list that fails withdraws nothing, and one without the approval does', async () => {
    codemux.write('pending', failure('gateway closed'));
    await codemux.call('openclaw.changed');
    await codemux.call('openclaw.changed');
    const notices = async () => JSON.stringify((await codemux.call('window.attach')).notices);
    await expect.poll(notices, OFTEN).toContain('cannot be listed: gateway closed');
    expect(await asked()).toEqual(['a', 'b', 'c']);
    pend('b', 'c');
    await codemux.call('openclaw.changed');
    await expect.poll(asked, OFTEN).toEqual(['b', 'c']);
  });

  await test.step('an answer that is not taken is told of, and asked for again', async () => {
    codemux.write('resolve', failure('gateway timeout'));
    await answer('allow');
    await expect.poll(asked, OFTEN).toEqual(['c', 'b']);
    const text = 'OpenClaw did not take your answer to “Run: touch b”: gateway timeout';
    expect(await codemux.call('inbox.list')).toContainEqual(expect.objectContaining({ kind: 'notice', text }));
  });

  codemux.write('resolve', '{"applied":true}');
  await answer('deny');
  await codemux.cli('hooks', 'install', 'openclaw', '--notify-only');
  await expect.poll(asked, OFTEN).toEqual([]);
  await expect.poll(() => calls('resolve'), OFTEN).toEqual(['resolve b allow-once --json', 'resolve c deny --json']);
  plugin.destroy();
});
