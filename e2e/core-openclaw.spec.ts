// The installed OpenClaw plugin against a real Codemux, with a stand-in for the gateway.
import { chownSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { test as base, expect } from './harness';
import { reportFailure } from './harness/agents';
import { puppet } from './harness/puppet';
import { ANNA, StandIn, telegram, WEB_CHAT } from './openclaw/stand-in';

const BEN = telegram(2);
const OFTEN = { intervals: [20] };
const HEARS = 'This chat will hear when it finishes, needs input, fails or exits.';

const test = base.extend({
  claw: async ({ codemux }, use, testInfo) => {
    await Promise.all([codemux.serve(), codemux.cli('hooks', 'install', 'openclaw')]);
    const claw = new StandIn(codemux);
    await claw.start();
    await use(claw);
    await reportFailure(codemux, testInfo);
  },
});

async function idleAgent(codemux, pane) {
  const agent = await puppet(codemux, pane);
  await agent.finish({ last_assistant_message: 'Old news.' });
  return agent;
}

const show = (agent, text) => agent.run(`printf '%s\\n' '${text}' >/dev/tty`);
const headline = (verb, pane = 'w1:p1') => `**${pane} (claude) ${verb}.**`;

test('every command and tool answers, and none guesses its target', async ({ codemux, claw }) => {
  expect(await claw.say('')).toContain('/codemux TARGET: PROMPT');
  expect(await claw.say('list')).toBe('No agent is running in Codemux.');
  expect(await claw.say('fix it')).toBe('No agent is running in Codemux.');

  const first = await idleAgent(codemux);
  expect(await claw.say('Fix this error: no such file')).toBe(`Sent to w1:p1 (claude). ${HEARS}`);
  expect(await claw.say('tpyo: hello')).toContain('No pane, name or agent matches `tpyo`');
  expect(await claw.say('w9:p9 hello')).toContain('No pane, name or agent matches `w9:p9`');
  expect(await claw.say('w1:p1:')).toContain('The prompt is empty');
  expect(await claw.say(`w1:p1: ${'x'.repeat(4096)}`)).toContain('at most 4096 characters');
  expect(await claw.say('w1:p1: rm -rf', { ...ANNA, isAuthorizedSender: false })).toContain('not authorised');
  await expect.poll(first.typed, OFTEN).toBe('\x1b[200~Fix this error: no such file\x1b[201~\r');

  const shell = await codemux.workspace();
  expect(await claw.say(`${shell}: touch made`)).toBe('No agent is running in w2:p1.');
  const second = await idleAgent(codemux, shell);
  await codemux.call('pane.rename', { target: shell, name: 'the api' });
  expect(await claw.say('hello')).toMatch(/^2 agents are running, so name one.*w1:p1.*w2:p1/s);
  expect(await claw.say('claude: hello')).toMatch(/matches w1:p1 .*w2:p1/);
  expect(await claw.say('The API: one\ntwo')).toContain('Sent to w2:p1');
  await second.prompt();
  await second.ask('make deploy');
  expect(await claw.say('w2:p1: yes')).toMatch(/The prompt for w2:p1 failed.*make deploy/);
  expect(await second.typed()).toMatch(/^\x1b\[200~one[\r\n]two\x1b\[201~\r$/);

  expect(await claw.say('LIST')).toMatch(/\*\*w2:p1 \(claude\): needs input\*\* `the api`\n`.*make deploy/);
  expect(await claw.say('status w1:p1')).toMatch(/: done\*\*.*`Old news.`\nFolder: .*another 720 min.*no such file/s);
  expect(await claw.say('status', BEN)).toBe('Codemux is running. Agents: 2.\nThis chat watches nothing.');
  expect(await claw.say('unwatch the api')).toBe('Stopped watching w2:p1 (claude).');
  expect(await claw.say('unwatch')).toBe('Stopped watching w1:p1 (claude).');
  expect(await claw.say('unwatch')).toBe('This chat was not watching anything.');

  await show(first, 'alpha\nbeta');
  await codemux.expectText(first.pane, 'beta');
  expect(await claw.say('read w1:p1 2')).toBe('**w1:p1**\n```\nalpha\nbeta\n```');
  expect(await claw.say('read 2')).toContain('so name one');
  for (const count of [0, 401, 1.5, -1]) expect(await claw.say(`read w1:p1 ${count}`)).toBe('Ask for 1 to 400 lines.');

  const manifest = path.join(claw.stateDir, 'extensions/codemux/openclaw.plugin.json');
  expect(Object.keys(claw.tools)).toEqual(JSON.parse(readFileSync(manifest, 'utf8')).contracts.tools);
  for (const make of Object.values(claw.tools))
    expect([make({}), make({ senderIsOwner: false })]).toEqual([null, null]);
  expect(await claw.tool('codemux_list')).toBe(await claw.say('list'));
  expect(await claw.tool('codemux_read', { target: 'w1:p1', lines: 1 })).toBe('**w1:p1**\n```\nbeta\n```');
  expect(await claw.tool('codemux_watch', { target: 'w1:p1' }, {})).toContain('no chat to tell');
  await first.finish();
  expect(await claw.tool('codemux_send', { target: 'w1:p1', prompt: 'Go on' }, { ...ANNA, to: '1' })).toContain(HEARS);
  expect(await claw.tool('codemux_status', { target: '' })).toContain('Prompt: `Go on`');
  await expect(claw.tool('codemux_read', { target: 'nobody' })).rejects.toThrow('No pane, name or agent matches');
});

test('each chat hears each real change once, and what a pane shows stays text', async ({ codemux, claw }) => {
  const agent = await idleAgent(codemux);
  await claw.say('w1:p1: Ship `it`');
  for (const chat of [BEN, WEB_CHAT, telegram(3)]) await claw.watch(chat);
  await claw.say('unwatch', telegram(3));
  // Neither a look at the old result nor the start of the turn is news.
  await codemux.call('status.seen', { target: agent.pane });
  await agent.prompt();
  await agent.report('blocked', 'Run make?');
  const asked = `${headline('needs input')} Still watching.\n\`Run make?\``;
  for (const chat of [ANNA, BEN, WEB_CHAT]) await claw.expectHeard([asked], chat);

  // The same words again are another question.
  await agent.report('working');
  await agent.report('blocked', 'Run make?');
  await claw.expectHeard([asked, asked]);
  await agent.report('working');
  await show(agent, `${`${'long '.repeat(100)}\n`.repeat(12)}\`\`\`\n[link](https://example.com)\n${'─'.repeat(70)}`);
  await agent.hook('Stop', { last_assistant_message: 'Done.\n```\n**bold**' });
  await agent.report('done');
  // As when the user is looking at the pane, where a finish shows as idle.
  await codemux.call('status.wait', { target: agent.pane, until: ['review'] });
  await codemux.call('status.seen', { target: agent.pane });
  for (const chat of [ANNA, BEN, WEB_CHAT]) await claw.expectHeard([asked, asked, headline('finished')], chat);

  const [head, tail, after] = claw.messages()[2].split('```');
  expect(head).toMatch(/\n`Done\..*`\nPrompt: `Ship ˋitˋ`\n$/);
  expect(after).toBe('');
  expect(tail).toMatch(/\nˋˋˋ\n\[link\]\(https:\/\/example.com\)\n$/);
  expect(tail.trim().length).toBeLessThanOrEqual(3000);
  expect(Math.max(...tail.split('\n').map((line) => line.length))).toBeLessThanOrEqual(400);
  expect(claw.messages(BEN)[2]).not.toContain('Prompt:');
  expect(claw.messages(telegram(3))).toEqual([]);
  await expect.poll(() => claw.stored(), OFTEN).toEqual({ version: 1, watches: [], outbox: [] });
});

test('a failure, a death, a replacement and a closed pane are each told as what they are @full', async ({
  codemux,
  claw,
}) => {
  const agent = await idleAgent(codemux);
  const heard = [];
  const expectNext = (text) => claw.expectHeard(heard.push(text) && heard);

  await claw.watch();
  await agent.prompt();
  await agent.hook('StopFailure', { error: 'rate_limit' });
  await expectNext(`${headline('failed')}\n\``);

  await claw.watch();
  await agent.prompt();
  await agent.hook('Interrupt');
  await expectNext(headline('was interrupted'));

  await claw.watch();
  await agent.prompt();
  process.kill(agent.pid, 'SIGKILL');
  await expectNext(`${headline('has exited after a failure')}\n\`claude`);

  const successor = async () => {
    await codemux.call('pane.send', { target: agent.pane, text: 'rm ~/../w1p1.sock; stty sane; clear', shell: true });
    await expect.poll(() => codemux.text(agent.pane), OFTEN).not.toContain('puppet ready');
    return idleAgent(codemux, agent.pane);
  };
  const second = await successor();
  await claw.watch();
  await claw.stop();
  process.kill(second.pid, 'SIGKILL');
  await expect.poll(async () => (await codemux.pane(agent.pane)).busy, OFTEN).toBe(false);
  await successor();
  await claw.start();
  await expectNext(headline('has gone, and another agent has the pane'));
  expect(claw.messages().at(-1)).not.toMatch(/```|Old news/);

  await claw.watch();
  await codemux.call('pane.close', { target: agent.pane });
  await expectNext(headline('has exited, and its pane is closed'));
});

test('a watch outlasts a restart of either side, and unknown is told as unknown @full', async ({ codemux, claw }) => {
  const agent = await idleAgent(codemux);
  await claw.watch();
  await agent.prompt();
  await codemux.kill();
  await expect.poll(() => claw.say('list'), OFTEN).toContain('Codemux is not running');
  await codemux.serve();
  // The status of a suspended turn is unknown.
  process.kill(agent.pid, 'SIGTSTP');
  const silent = headline('has gone silent, so its status is unknown');
  await claw.expectHeard([silent]);

  await claw.stop();
  await codemux.cli('keys', agent.pane, 'f', 'g', 'Enter');
  await agent.hook('Stop');
  await codemux.kill();
  await codemux.serve();
  await claw.start();
  await claw.expectHeard([silent, headline('finished')]);

  await claw.watch(BEN);
  // Only root can give a file away.
  if (process.getuid() === 0) {
    chownSync(path.join(codemux.codemuxHome, 'codemux.sock'), 1, 1);
    expect(await claw.say('list')).toContain('belongs to another user');
  }
  await codemux.kill();
  await claw.restart({ requestTimeoutSeconds: 0.02 });
  await claw.expectHeard([headline('has an unknown status, since Codemux does not answer')], BEN);
  expect(await claw.say('unwatch w1:p1', BEN)).toBe('Stopped watching w1:p1 (claude).');
  expect(claw.messages()).toHaveLength(2);
});

test('messages are kept until they arrive or expire, whatever becomes of their file', async ({ codemux, claw }) => {
  const agent = await idleAgent(codemux);
  const refuseAnna = async ({ to }) => to === ANNA.to && Promise.reject(new Error('offline'));
  const failures = () => claw.warnings.filter((text) => text.endsWith('offline')).length;

  claw.beforeSend = refuseAnna;
  for (const chat of [ANNA, BEN]) await claw.watch(chat);
  await agent.finish();
  await claw.expectHeard([headline('finished')], BEN);
  await expect.poll(failures, OFTEN).toBeGreaterThan(1);
  expect(await claw.say('status')).toContain('Messages not yet delivered here: 1.');
  expect(statSync(claw.storeFile).mode & 0o777).toBe(0o600);

  // The last good copy has the message, whose first try then hangs.
  await claw.stop();
  writeFileSync(claw.storeFile, '{"version": 1, "watches": [nul');
  claw.beforeSend = () => new Promise(() => (claw.beforeSend = async () => {}));
  await claw.start({ deliveryTimeoutSeconds: 0.05 });
  await claw.expectHeard([headline('finished')]);
  expect(claw.warnings.at(-1)).toContain('no answer within 0.05 s');
  expect(readdirSync(path.dirname(claw.storeFile))).toContainEqual(expect.stringMatching(/^watches.json.damaged-/));

  await claw.restart();
  claw.beforeSend = refuseAnna;
  await claw.watch();
  await agent.finish();
  await expect.poll(() => claw.stored().outbox, OFTEN).toHaveLength(1);
  await claw.stop();
  const [message] = claw.stored().outbox;
  writeFileSync(claw.storeFile, JSON.stringify({ ...claw.stored(), outbox: [{ ...message, expiresAt: Date.now() }] }));
  claw.beforeSend = async () => {};
  await claw.start({ watchMinutes: 0.001 });
  await claw.watch();
  await claw.expectHeard([headline('finished'), 'The watch on w1:p1 (claude) has expired.']);
  expect(claw.stored()).toEqual({ version: 1, watches: [], outbox: [] });

  await claw.stop();
  writeFileSync(claw.storeFile, '{"version": 2}');
  mkdirSync(claw.webChatLog);
  await claw.start();
  expect(await claw.say('watch', WEB_CHAT)).toMatch(/will not outlast a restart.*from a newer Codemux/);
  await agent.finish();
  await expect.poll(() => claw.warnings.at(-1), OFTEN).toContain('EISDIR');
  expect(claw.stored()).toEqual({ version: 2 });
});

test('a chat is shown a question whole, and answers it by its id, once', async ({ codemux, claw }) => {
  const { pane } = await idleAgent(codemux);
  const ask = (text) => {
    const choices = ['allow', 'deny'].map((id) => ({ id, label: id }));
    const body = { format: 'command', text };
    return codemux.call('question.ask', {
      target: pane,
      kind: 'permission',
      text: 'Run it',
      body,
      choices,
      takes_text: true,
    });
  };
  await claw.watch();
  const first = ask('make\nmake install');
  await claw.expectHeard([headline('needs input')]);
  const [{ id }] = await codemux.call('question.list');
  expect(claw.messages()[0]).toContain(`make\nmake install\n\`\`\`\n\`/codemux answer ${id} allow\``);
  expect(await claw.say('answer')).toContain(`/codemux answer ${id} deny`);

  expect(await claw.say(`answer ${id} allow`, { ...ANNA, isAuthorizedSender: false })).toContain('not authorised');
  expect(await claw.say(`answer ${id} yes`)).toContain('answer with one of: allow, deny');
  expect(await claw.say(`answer ${id} allow`)).toBe('Answered `Run it` with `allow`.');
  expect(await first).toMatchObject({ answer: { choices: ['allow'] } });

  const long = ask('x'.repeat(3000));
  await expect.poll(() => claw.say('answer'), OFTEN).toContain('too long to read here');
  const [{ id: next }] = await codemux.call('question.list');
  expect(await claw.say(`answer ${id} allow`)).toContain('nothing was answered');
  expect(await claw.say(`answer ${next} allow`)).toContain('too long to read here');
  await claw.say(`answer ${next} deny Not that`);
  expect(await long).toMatchObject({ answer: { choices: ['deny'], text: 'Not that' } });
  expect(Object.keys(claw.tools).join()).not.toContain('answer');
});
