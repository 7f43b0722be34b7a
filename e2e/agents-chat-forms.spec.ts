// The forms of a real MCP server, in chats with the real Claude, Codex and OpenCode 2.
import { appendFileSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { calling } from './agents-chat.fixture';
import { expect } from './harness';
import { test as base, Claude, Codex, OpenCode2 } from './harness/agents';
import { answerWith } from './harness/answering';
import { ROOT } from './harness/instance';
import { freePort, pairPhone, withPhone } from './harness/remote';

const test = withPhone(base);

test.describe.configure({ mode: 'parallel' });

const SERVER = { command: process.execPath, args: [path.join(ROOT, 'e2e/stand-ins/mcp-form.mjs')] };

const form = (properties, required = []) => ({
  message: 'Describe the release',
  requestedSchema: { type: 'object', properties, required },
});
const NAME = form({ name: { type: 'string' } }, ['name']);

async function open({ install, codemux }, Agent, settings = '') {
  const agent = await install(Agent);
  if (Agent === Claude) {
    const file = path.join(codemux.home, '.claude.json');
    agent.writeJson('.claude.json', { ...JSON.parse(readFileSync(file, 'utf8')), mcpServers: { form: SERVER } });
    agent.writeJson('.claude/settings.json', { permissions: { defaultMode: 'default', allow: ['mcp__form__ask'] } });
  } else if (Agent === OpenCode2) {
    const file = '.config/opencode/opencode.json';
    const mcp = { servers: { form: { type: 'local', command: [SERVER.command, ...SERVER.args], codemode: false } } };
    agent.writeJson(file, { ...JSON.parse(readFileSync(path.join(codemux.home, file), 'utf8')), mcp });
  } else {
    const table = `[mcp_servers.form]\ncommand = "${SERVER.command}"\nargs = ["${SERVER.args[0]}"]\nrequired = true\n`;
    appendFileSync(path.join(codemux.home, '.codex/config.toml'), table + settings);
  }
  await codemux.serve();
  const chat = await agent.chat();
  await chat.turn('Hello');
  const tool = { claude: 'mcp__form__ask', codex: 'ask', opencode: 'form_ask' }[agent.kind];
  const prompt = (request, more) => calling([tool, { request: JSON.stringify(request), ...more }]);
  async function reply() {
    await chat.until('review');
    return JSON.parse((await chat.items('tool')).at(-1).output.match(/reply: (.*)/)[1]);
  }
  return { chat, prompt, reply, ask: (request, more) => chat.submit(prompt(request, more)) };
}

for (const Agent of [Claude, Codex, OpenCode2]) {
  test(`${Agent.label}: a form's fields are questions, and the server gets typed values`, async ({
    install,
    codemux,
  }) => {
    const { chat, ask, reply } = await open({ install, codemux }, Agent);
    const answer = async (...words) => codemux.cli('answer', (await chat.question()).id, ...words);
    await ask(
      form(
        {
          a_name: { type: 'string', title: 'Name', default: 'heron' },
          b_count: { type: 'integer', minimum: 1, maximum: 9 },
          c_draft: { type: 'boolean' },
          d_size: { type: 'string', oneOf: ['s', 'l'].map((size) => ({ const: size, title: `Size ${size}` })) },
          e_tags: { type: 'array', items: { type: 'string', enum: ['x', 'y', 'z'] } },
          f_mail: { type: 'string', format: 'email' },
        },
        ['a_name', 'b_count'],
      ),
    );
    expect(await chat.question()).toMatchObject({ text: 'form: Name (1 of 6)', prefill: 'heron' });
    expect(await chat.until('permission')).toMatchObject({ detail: 'form: Name (1 of 6)' });
    await chat.expectText(' TEXT|decline');
    await answer('grüne "Ente"');
    await chat.question();
    await codemux.kill();
    await codemux.serve();
    expect(await codemux.cli('inbox')).toContain('Expects: a whole number (1 to 9)');
    await expect(chat.answer(null, '10')).rejects.toThrow('expects a whole number (1 to 9)');
    for (const words of [['3'], ['no'], ['2'], ['1', '3'], ['skip']]) await answer(...words);
    const content = { a_name: 'grüne "Ente"', b_count: 3, c_draft: false, d_size: 'l', e_tags: ['x', 'z'] };
    expect(await reply()).toEqual({ action: 'accept', content });
  });

  test(`${Agent.label}: a form is declined, taken back or interrupted, and a link is shown`, async ({
    install,
    codemux,
  }) => {
    const { chat, ask, reply } = await open({ install, codemux }, Agent);
    await ask(NAME);
    const { id: question_id } = await chat.question();
    const byAgent = codemux.call('question.answer', { question_id, text: 'mine', by_agent: true });
    await expect(byAgent).rejects.toThrow('an agent may not answer');
    await chat.answer('decline');
    expect(await reply()).toMatchObject({ action: Agent === OpenCode2 ? 'cancel' : 'decline' });

    await ask(NAME, { patience: 1500 });
    await chat.question();
    expect(await reply()).toBe('none');
    expect(await codemux.call('question.list')).toEqual([]);

    await ask(NAME);
    await chat.question();
    await chat.call('interrupt');
    await chat.until('idle');
    expect(await codemux.call('question.list')).toEqual([]);

    await ask(form({}));
    // OpenCode accepts a form without fields by itself.
    if (Agent !== OpenCode2) {
      expect(await chat.question()).toMatchObject({ kind: 'permission', text: 'form: Describe the release' });
      await chat.answer('allow');
    }
    expect(await reply()).toMatchObject({ action: 'accept' });

    await ask({ mode: 'url', message: 'Sign in', url: 'http://127.0.0.1/sign-in', elicitationId: 'e1' });
    expect(await chat.question()).toMatchObject({
      text: 'form: Sign in',
      body: { text: '<http://127.0.0.1/sign-in>' },
    });
    await chat.answer('allow');
    expect(await reply()).toMatchObject({ action: 'accept' });
  });
}

test('a phone answers a form', async ({ install, codemux, phone }) => {
  const { ask, reply } = await open({ install, codemux }, Claude);
  await pairPhone(phone, (await codemux.call('remote.pair', { port: await freePort() })).url);
  const card = phone.getByTestId('waiting');
  const press = (name) => answerWith(card.getByRole('button', { name }));
  const tags = { type: 'array', items: { type: 'string', enum: ['web', 'app'] } };
  await ask(form({ count: { type: 'integer', maximum: 9, default: 2 }, tags, note: { type: 'string' } }, ['count']));
  await expect(card.getByRole('textbox')).toHaveValue('2');
  await card.getByRole('textbox').fill('12');
  await press('Send');
  await expect(phone.getByText(/question expects a whole number/)).toBeVisible();
  await card.getByRole('textbox').fill('3');
  await press('Send');
  await expect(card).toContainText('tags (2 of 3)');
  await card.getByText('app', { exact: true }).click();
  await press('Send');
  await expect(card).toContainText('note (3 of 3)');
  await press('Skip');
  expect(await reply()).toEqual({ action: 'accept', content: { count: 3, tags: ['app'] } });
});

test('Codex: the approval of an MCP tool shows its input, and its form follows', async ({ install, codemux }) => {
  const { chat, ask, reply } = await open({ install, codemux }, Codex, 'default_tools_approval_mode = "prompt"\n');
  await ask(NAME);
  expect(await chat.question()).toMatchObject({
    kind: 'permission',
    body: { text: expect.stringContaining('"request"') },
  });
  await chat.answer('allow');
  await chat.answer(null, 'heron');
  expect(await reply()).toEqual({ action: 'accept', content: { name: 'heron' } });
});

test("Claude: a background subagent's form outlasts the main turn", async ({ install, codemux }) => {
  const { chat, prompt } = await open({ install, codemux }, Claude);
  await chat.submit(`mock:bgagent ${prompt(NAME)}`);
  await chat.expectState({ busy: false });
  expect(await chat.question()).toMatchObject({ subagent: expect.any(String) });
  await chat.answer(null, 'heron');
  await chat.until('review');
});
