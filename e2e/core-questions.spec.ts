// ask, answer, notify, resolve and inbox, through the command.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { backupOf } from '../main/system/backup';
import { readIfPresent } from '../main/system/files';
import { reachApp } from '../main/system/rpc/control-client';
import { ALLOW, DENY } from '../protocol/choices';
import { expect, test } from './harness';
import { puppet } from './harness/puppet';

const OFTEN = { intervals: [30] };
const PERMISSION = { kind: 'permission', text: 'Run: rm -r dist', choices: [ALLOW, DENY], takes_text: true };

async function pending(codemux, text) {
  const find = async () => (await codemux.call('question.list')).find((question) => question.text === text);
  await expect.poll(find, OFTEN).toBeTruthy();
  return find();
}

const failure = (code, words) => ({ code, stdout: '', stderr: expect.stringContaining(words) });

test('a question is shown whole, answered once, and never by a later or misfit answer', async ({ codemux }) => {
  await codemux.serve();
  const text = `Drop the column?\n${'It is large. '.repeat(300)}\u202eEnd`;
  const asked = codemux.run(['ask', text, '--choice', 'now:Drop it: today', '--choice', 'later']);
  const { id } = await pending(codemux, text.replace('\u202e', '‹U+202E›'));
  expect(await codemux.cli('inbox')).toMatch(/‹U\+202E›End\n {4}now: Drop it: today\n {4}later: later\n$/);
  expect(await codemux.json('inbox', '--unresolved')).toMatchObject([{ id, kind: 'choice', pane_id: null }]);
  expect((await codemux.call('window.attach')).tally).toEqual({
    count: 1,
    asking: [{ status: 'permission', count: 1 }],
    highest: 'permission',
  });

  expect(await codemux.cli('suggest', '--', 'answer', '')).toMatch(new RegExp(`^${id}\tDrop the column`));
  expect(await codemux.cli('suggest', '--', 'answer', id, 'n')).toBe('now\tDrop it: today\n');
  expect(await codemux.run(['answer', id, 'never'])).toEqual(failure(2, 'one of: now, later'));
  expect(await codemux.run(['resolve', id])).toEqual(failure(1, 'is a question'));
  const race = await Promise.all(['now', 'later'].map((choice) => codemux.run(['answer', id, choice])));
  const winner = race.findIndex(({ code }) => code === 0);
  expect(race[1 - winner]).toEqual(failure(1, 'already answered'));
  expect(await asked).toEqual({ code: 0, stdout: `${['now', 'later'][winner]}\n`, stderr: '' });

  // The very same words are another question.
  const again = codemux.run(['ask', text, '--json']);
  const second = await pending(codemux, text.replace('\u202e', '‹U+202E›'));
  await expect(codemux.call('question.answer', { question_id: id, text: 'yes' })).rejects.toThrow('already answered');
  await codemux.cli('answer', second.id, 'Keep', 'it');
  expect(JSON.parse((await again).stdout)).toEqual({ id: second.id, choice: null, text: 'Keep it' });
  expect(await codemux.run(['answer', 'q0', 'allow'])).toEqual(failure(1, 'nothing called "q0"'));
});

test('a question expires, is superseded, and goes with its asker', async ({ codemux }) => {
  await codemux.serve();
  expect(await codemux.run(['ask', 'Quick?', '--timeout', '0.05'])).toEqual(failure(3, 'nobody answered'));

  const first = codemux.run(['ask', 'Port 80?', '--key', 'port']);
  await pending(codemux, 'Port 80?');
  const second = codemux.run(['ask', 'Port 81?', '--key', 'port']);
  expect(await first).toEqual(failure(1, 'superseded'));

  const app = await reachApp(codemux.codemuxHome);
  app.client.call('question.ask', PERMISSION).catch(() => {});
  await pending(codemux, PERMISSION.text);
  app.close();
  await expect.poll(() => codemux.call('question.list'), OFTEN).toHaveLength(1);

  await codemux.cli('quit', '--terminals');
  expect(await second).toEqual(failure(1, 'cancelled'));
  await codemux.serve();
  const items = await codemux.call('inbox.list');
  expect(items.map(({ state }) => state)).toEqual(['cancelled', 'cancelled', 'superseded', 'expired']);
  for (const { id, state } of items) {
    await expect(codemux.call('question.answer', { question_id: id, text: 'x' })).rejects.toThrow(state);
  }
});

test("an agent's question makes its pane need you, and it cannot answer a permission itself", async ({ codemux }) => {
  await codemux.serve();
  const agent = await puppet(codemux);
  const env = { CODEMUX_SESSION_ID: (await codemux.pane(agent.pane)).terminal_id };
  await agent.report('working');
  await agent.prompt();
  const asked = codemux.run(['ask', 'Which port?'], { env });
  expect(await codemux.until(agent.pane, 'permission')).toMatchObject({ detail: 'Which port?' });
  await agent.report('working', 'Running codemux ask');
  await agent.hook('PostToolUse', { tool_name: 'Read', tool_input: {} });
  expect(await codemux.status(agent.pane)).toBe('permission');
  expect(await codemux.run(['send', agent.pane, 'Go on'])).toEqual(failure(1, 'Which port?'));
  await codemux.cli('answer', (await pending(codemux, 'Which port?')).id, '8080');
  expect((await asked).stdout).toBe('8080\n');
  expect(await codemux.status(agent.pane)).toBe('working');

  const outcome = codemux.call('question.ask', PERMISSION);
  const { id } = await pending(codemux, PERMISSION.text);
  await agent.ask('rm -r dist');
  await agent.report('blocked');
  await codemux.until(agent.pane, 'permission');
  // The last is in a terminal that was opened from a pane, and has kept its variables.
  for (const own of [env, { CLAUDECODE: '1' }, { CLAUDECODE: '1', CODEMUX_SESSION_ID: 'term_gone' }]) {
    expect(await codemux.run(['keys', agent.pane, 'Enter'], { env: own })).toEqual(failure(1, 'may not answer'));
    expect(await codemux.run(['answer', id, 'allow'], { env: own })).toEqual(failure(1, 'an agent may not answer'));
  }
  expect(await codemux.run(['answer', id, 'allow', 'please'])).toEqual(failure(2, 'takes no words'));
  await codemux.call('settings.update', { agents_may_answer: true });
  expect((await codemux.run(['answer', id, 'deny', 'keep', 'dist'], { env })).code).toBe(0);
  expect(await outcome).toEqual({ id, state: 'answered', answer: { choices: ['deny'], text: 'keep dist' } });
});

test("a shell's question needs you too, until its pane closes", async ({ codemux }) => {
  await codemux.serve();
  const pane = await codemux.workspace();
  await codemux.shell(pane, 'codemux ask "Go on?"; codemux ask "And then?"');
  expect(await codemux.until(pane, 'permission')).toMatchObject({ detail: 'Go on?' });
  await codemux.cli('answer', (await pending(codemux, 'Go on?')).id, 'yes');
  await pending(codemux, 'And then?');
  expect(await codemux.status(pane)).toBe('permission');
  await codemux.cli('pane', 'close', pane);
  expect(await codemux.call('question.list')).toEqual([]);
});

test('notices are updated by key, alert until resolved, and survive a crash', async ({ codemux }) => {
  await codemux.serve();
  const window = await reachApp(codemux.codemuxHome);
  const alerts = [];
  window.client.onEvent = ({ event, data }) => event.startsWith('alert') && alerts.push(data);
  await window.client.call('window.attach', {});

  const { id } = await codemux.json('notify', 'Tests: 3 fail', '--key', 'tests');
  expect(await codemux.cli('notify', 'Tests: 1 fails', '--key', 'tests')).toBe(`${id}\n`);
  await codemux.run(['notify', 'Another project', '--key', 'tests'], { cwd: codemux.folder('other') });
  await codemux.cli('resolve', 'tests');
  await expect
    .poll(() => alerts, OFTEN)
    .toMatchObject([
      { id, title: 'Notice · project', body: 'Tests: 3 fail', update: false },
      { id, body: 'Tests: 1 fails', update: true },
      { title: 'Notice · other', update: false },
      { id },
    ]);

  const file = path.join(codemux.codemuxHome, 'inbox.json');
  // The copy waits for the disk, so it follows the file by a moment.
  await expect.poll(() => readIfPresent(backupOf(file)), OFTEN).toBe(readFileSync(file, 'utf8'));
  await codemux.kill();
  writeFileSync(file, '{"version": 1, "ite');
  await codemux.serve();
  expect(await codemux.json('inbox')).toMatchObject([
    { kind: 'notice', text: 'Another project', state: 'open' },
    { id, text: 'Tests: 1 fails', state: 'resolved' },
  ]);
  expect(await codemux.run(['notify', ' '])).toMatchObject({ code: 2 });
});

test("the skill is installed once, spares the user's edits, and leaves nothing behind", async ({ codemux }) => {
  codemux.folder('.gemini');
  const { agents } = await codemux.json('skill', 'install');
  expect(agents.map(({ agent, changed }) => [agent, changed])).toEqual([
    ['claude', true],
    ['gemini', true],
  ]);
  const [{ file }] = agents;
  expect(await codemux.cli('skill', 'install', 'claude-code')).toContain('already has the skill');

  const edited = `${readFileSync(file, 'utf8')}Always notify me.\n`;
  writeFileSync(file, edited);
  expect(await codemux.run(['skill', 'uninstall'])).toMatchObject({ code: 1, stderr: expect.stringMatching(/edited/) });
  expect(readFileSync(file, 'utf8')).toBe(edited);
  expect(existsSync(path.join(codemux.home, '.gemini/skills'))).toBe(false);
});
