// The real OpenClaw gateway drives a real agent. It is slow to start, so one test tells the whole story.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect } from './harness';
import { Claude, test } from './harness/agents';
import { Gateway, GROUP, GUEST, OWNER, SLOWLY, STRANGER } from './openclaw/gateway';

const SENT = /^Sent to w1:p1 \(claude\)/;
const finished = (words) => new RegExp(`^<b>w1:p1 \\(claude\\) finished.</b>\n<code>${words}</code>`);
const toolCall = (id, args) => `Please:\nmock:tools ${JSON.stringify([['tool_call', { id, args }]])}`;

test('OpenClaw prompts Claude Code from a chat, which hears how it went exactly once', async ({ codemux, install }) => {
  test.skip(!!Gateway.obstacle(), Gateway.obstacle());
  test.setTimeout(1_200_000);
  const agent = await install(Claude);
  const gateway = await new Gateway(codemux).install();
  const { telegram } = gateway;
  const usersConfig = readFileSync(gateway.configFile, 'utf8');

  const heard = [];
  /** The owner's chat has these messages after all the earlier ones, and no others. */
  async function expectNext(...patterns) {
    heard.push(...patterns.map((pattern) => expect.stringMatching(pattern)));
    await expect.poll(() => telegram.chat(OWNER).length, SLOWLY).toBeGreaterThanOrEqual(heard.length);
    expect(telegram.chat(OWNER)).toEqual(heard);
  }

  await test.step('the gateway starts with Codemux closed and its home deleted', async () => {
    await codemux.cli('hooks', 'install', 'openclaw');
    rmSync(codemux.codemuxHome, { recursive: true });
    await gateway.start();
    telegram.say(OWNER, '/codemux list');
    await expectNext(/Codemux is not running/);
  });

  await codemux.serve();
  const pane = await agent.start();

  await test.step('only an authorised sender prompts, and hears of the finish', async () => {
    telegram.say(STRANGER, '/codemux w1:p1: Unwanted');
    telegram.say(GUEST, '/codemux w1:p1: Unwanted', GROUP);
    await expect.poll(() => telegram.chat(GROUP), SLOWLY).toEqual([expect.stringContaining('not authorized')]);
    telegram.say(OWNER, '/codemux w1:p1: On two lines\nmock:plain All is well.');
    await expectNext(SENT, finished('All is well.'));
    expect(telegram.chat(OWNER).at(-1)).toMatch(/Prompt: <code>On two lines.*<pre><code>.*All is well.*<\/pre>$/s);
    expect(telegram.chat(OWNER).at(-1)).not.toMatch(/────|for shortcuts/);
  });

  await test.step('a question is told once, and so is a finish while the gateway was down', async () => {
    telegram.say(OWNER, `/codemux w1:p1: ${agent.guarded('bash job.sh')}`);
    await expectNext(SENT, /needs input.*bash job.sh/s);
    await codemux.kill();
    await codemux.serve();
    telegram.say(OWNER, '/codemux status w1:p1');
    await expectNext(/needs input.*Watching w1:p1/s);
    await gateway.stop();
    await agent.approve(pane);
    await agent.jobPid();
    agent.releaseJob();
    await codemux.until(pane, 'review');
    await gateway.start();
    await expectNext(finished('Done.'));
  });

  await test.step("OpenClaw's own agent has the tools for the owner alone", async () => {
    telegram.say(GUEST, toolCall('codemux_send', { prompt: 'Unwanted' }), GROUP);
    await expect.poll(() => telegram.chat(GROUP).at(-1), SLOWLY).toBe('Done.');
    telegram.say(OWNER, toolCall('codemux_send', { prompt: 'mock:plain By a tool.' }));
    // The model's last word and the agent's finish may come in either order.
    const latest = () => telegram.chat(OWNER).slice(heard.length).sort();
    await expect.poll(latest, SLOWLY).toEqual([expect.stringMatching(finished('By a tool.')), 'Done.']);
    await expectNext(/./, /./);
  });

  await test.step('the web chat hears of its own prompt, and Telegram does not', async () => {
    await gateway.sayInWebChat('/codemux claude: mock:plain For the web.');
    const finishes = async () => (await gateway.webChat()).filter((text) => text.includes('(claude) finished'));
    await expect.poll(finishes, SLOWLY).toEqual([expect.stringMatching(/For the web.*```.*```$/s)]);
    telegram.say(OWNER, '/codemux status');
    await expectNext(/This chat watches nothing.$/);
  });

  expect(telegram.chat(STRANGER)).toEqual([expect.stringContaining('not authorized')]);
  expect(JSON.stringify(agent.model.requests)).not.toContain('Unwanted');
  await gateway.stop();
  await codemux.cli('hooks', 'uninstall', 'openclaw');
  expect(readFileSync(gateway.configFile, 'utf8')).toBe(usersConfig);
});

test("OpenClaw's approvals are questions in Codemux, and a chat answers Codemux's", async ({ codemux }) => {
  test.skip(!!Gateway.obstacle(), Gateway.obstacle());
  test.setTimeout(1_200_000);
  const gateway = await new Gateway(codemux).install({
    tools: { exec: { host: 'gateway', security: 'allowlist', ask: 'always' } },
  });
  const { telegram } = gateway;
  const { PATH, HOME: _, ...rest } = gateway.env;
  Object.assign(codemux.env, rest);
  codemux.write('.bash_profile', `PATH=${PATH}\n`);
  await codemux.cli('hooks', 'install', 'openclaw', '--ask');
  await Promise.all([codemux.serve(), gateway.start()]);

  const questions = () => codemux.call('question.list');
  const made = (name) => existsSync(path.join(codemux.project, name));
  const turnsEnded = () => telegram.chat(OWNER).filter((text) => text === 'Done.').length;
  async function askToMake(name) {
    const command = `touch ${codemux.project}/${name}`;
    telegram.say(OWNER, `Please:\nmock:tools ${JSON.stringify([['exec', { command }]])}`);
    await expect.poll(questions, SLOWLY).toMatchObject([{ agent: 'openclaw', pane_id: null, body: { text: command } }]);
    return (await questions())[0].id;
  }

  await codemux.cli('answer', await askToMake('denied'), 'deny');
  await expect.poll(turnsEnded, SLOWLY).toBe(1);
  await codemux.cli('answer', await askToMake('allowed'), 'allow');
  await expect.poll(turnsEnded, SLOWLY).toBe(2);
  await expect.poll(() => made('allowed'), SLOWLY).toBe(true);

  await test.step('one that is pending outlasts Codemux, and one that is resolved elsewhere is withdrawn', async () => {
    await askToMake('elsewhere');
    await codemux.kill();
    await codemux.serve();
    await expect.poll(questions, SLOWLY).toHaveLength(1);
    const { approvals } = await gateway.json('approvals', 'pending');
    await gateway.json('approvals', 'resolve', approvals[0].id, 'deny');
    await expect.poll(questions, SLOWLY).toEqual([]);
    await expect.poll(turnsEnded, SLOWLY).toBe(3);
  });

  await test.step('only an authorised sender answers', async () => {
    const asking = codemux.cli('ask', 'Which?', '--choice', 'a:First', '--choice', 'b:Second');
    await expect.poll(questions).toHaveLength(1);
    const [{ id }] = await questions();
    telegram.say(GUEST, `/codemux answer ${id} a`, GROUP);
    await expect.poll(() => telegram.chat(GROUP), SLOWLY).toEqual([expect.stringContaining('not authorized')]);
    telegram.say(OWNER, `/codemux answer ${id} b`);
    expect(await asking).toBe('b\n');
  });

  expect([made('denied'), made('elsewhere')]).toEqual([false, false]);
  expect(gateway.output).not.toContain('cannot hear of approvals');
  expect((await codemux.call('inbox.list')).filter(({ kind }) => kind === 'notice')).toEqual([]);
});
