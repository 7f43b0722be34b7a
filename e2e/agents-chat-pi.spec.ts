// The real Pi in a chat with no window.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { calling, endProvider, expectItems, lastRequest, sendImage, toldToModel } from './agents-chat.fixture';
import { expect, isRunning } from './harness';
import { Pi, test } from './harness/agents';
import { OFTEN } from './harness/agents/agent';

test.describe.configure({ mode: 'parallel' });

async function open({ install, codemux }, prepare = (_pi) => {}) {
  const pi = await install(Pi);
  prepare(pi);
  await codemux.serve();
  return { pi, chat: await pi.chat() };
}

const last = async (chat, type) => (await chat.items(type)).at(-1);

test('Pi: a turn, an approval, a refusal, interrupts and a resume', async ({ install, codemux }) => {
  const { pi, chat } = await open({ install, codemux });
  expect(await chat.turn('mock:plain The heron waits.')).toMatchObject({ status: 'review' });
  expect(await chat.items('assistant')).toMatchObject([{ text: 'The heron waits.' }]);

  await chat.submit('mock:bash touch made; echo out');
  expect(await chat.question()).toMatchObject({ kind: 'permission', text: 'Allow touch made; echo out?' });
  await chat.answer('allow');
  await chat.until('review');
  expect(await last(chat, 'tool')).toMatchObject({ verb: 'Run', output: 'out\n', state: 'done' });

  await chat.submit('mock:bash touch refused');
  await chat.answer('deny');
  await chat.until('review');
  expect(await last(chat, 'tool')).toMatchObject({ state: 'refused' });

  const pid = await chat.pid();
  await chat.submit('mock:bash touch interrupted');
  await chat.question();
  await chat.call('interrupt');
  await chat.until('idle');
  expect(await codemux.call('question.list')).toEqual([]);
  expect(['made', 'refused', 'interrupted'].filter((name) => existsSync(pi.inProject(name)))).toEqual(['made']);

  await chat.submit('mock:bash echo begun; sh job.sh');
  await chat.answer('allow');
  const job = await pi.jobPid();
  await expect.poll(() => last(chat, 'tool'), OFTEN).toMatchObject({ output: 'begun\n', state: 'running' });
  await chat.call('interrupt');
  await chat.until('idle');
  await expect.poll(() => isRunning(job), OFTEN).toBe(false);
  expect(await last(chat, 'tool')).toMatchObject({ output: 'begun\n', state: 'stopped' });
  expect(await chat.pid()).toBe(pid);

  await endProvider(chat);
  expect(await chat.turn('Again')).toMatchObject({ status: 'review' });
  expect(toldToModel(pi)).toContain('heron');

  await endProvider(chat);
  rmSync(`${codemux.home}/.pi/agent/sessions`, { recursive: true });
  expect(await chat.turn('Once more')).toMatchObject({ status: 'review' });
  expect((await last(chat, 'notice')).text).toContain('a new one begins');
});

/** Commands that open each kind of dialog, and say what they got. */
const DIALOGS = `export default (pi) => {
  const dialogs = {
    pick: (ui) => ui.select('Dangerous:\\n\\n  rm -r dist', Array.from({ length: 20 }, (_, n) => 'option ' + n)),
    name: (ui) => ui.input('Your name?', 'a placeholder'),
    edit: (ui) => ui.editor('The message', 'one\\ntwo\\n'),
    timed: (ui) => ui.confirm('Hurry', 'Or not', { timeout: 2000 }),
    revoked: (ui) => ui.confirm('Hurry', 'Or not', { signal: AbortSignal.timeout(2000) }),
  };
  for (const [name, ask] of Object.entries(dialogs)) {
    const handler = async (_, { ui }) => ui.notify('\\x1b[31mGot\\x1b[0m ' + JSON.stringify(await ask(ui)));
    pi.registerCommand('ask-' + name, { description: 'Asks', handler });
  }
  pi.registerCommand('later', { handler: (_, { ui }) => void setTimeout(() => dialogs.name(ui).then(ui.notify), 1500) });
  pi.registerCommand('unawaited', { handler: (_, { ui }) => void dialogs.name(ui).then(ui.notify) });
  pi.registerCommand('taken-back', { handler: (_, { ui }) => void setTimeout(() => dialogs.revoked(ui), 1500) });
  pi.registerCommand('broken', { handler() { throw new Error('out of order'); } });
};
`;

test("Pi: its extensions' dialogs are questions, which go when they time out", async ({ install, codemux }) => {
  const { pi, chat } = await open({ install, codemux }, () => codemux.write('.pi/agent/extensions/ask.js', DIALOGS));
  async function ask(command, ...words) {
    await chat.submit(`/ask-${command}`);
    const question = await chat.question();
    if (words.length > 0) await codemux.cli('answer', question.id, ...words);
    await chat.expectState({ busy: false });
    expect(await codemux.call('question.list')).toEqual([]);
    return { ...question, got: (await last(chat, 'notice')).text };
  }

  expect(await ask('pick', '20')).toMatchObject({
    body: { text: '  rm -r dist' },
    user_only: true,
    got: 'Got "option 19"',
  });
  expect(await ask('pick', 'cancel')).toMatchObject({ got: 'Got undefined' });
  expect(await ask('name', 'Zoë', 'Ada')).toMatchObject({ kind: 'text', got: 'Got "Zoë Ada"' });
  expect(await ask('name', 'empty')).toMatchObject({ got: 'Got ""' });
  expect(await ask('edit', 'keep')).toMatchObject({ prefill: 'one\ntwo\n', got: 'Got "one\\ntwo\\n"' });
  expect(await ask('revoked')).toMatchObject({ got: 'Got false' });
  const timed = await ask('timed');
  expect(timed).toMatchObject({ expires_at: expect.any(Number), got: 'Got false' });
  await expect(codemux.call('question.answer', { question_id: timed.id, choices: ['allow'] })).rejects.toThrow(
    'has expired',
  );

  await chat.turn('/later');
  await chat.until('permission');
  await chat.answer(null, 'between turns');
  await chat.expectText('\nbetween turns');
  expect((await pi.entry(chat.pane)).status).toMatch(/review|idle/);

  await chat.turn('/taken-back');
  await chat.question();
  await expect.poll(() => codemux.call('question.list')).toEqual([]);

  await chat.submit('/unawaited');
  await chat.answer(null, 'after its command');
  await chat.until('review');
  expect((await last(chat, 'notice')).text).toBe('after its command');

  await chat.turn('/broken');
  expect((await last(chat, 'notice')).text).toContain('out of order');
  expect(pi.model.requests).toEqual([]);
});

function withThinkingModel(pi) {
  const file = `${pi.codemux.home}/.pi/agent/models.json`;
  const models = JSON.parse(readFileSync(file, 'utf8'));
  models.providers.mock.models.push({ id: 'thinker', reasoning: true, input: ['text', 'image'] });
  pi.writeJson('.pi/agent/models.json', models);
}

test('Pi: commands, skills, models, effort and images', async ({ install, codemux }) => {
  const { pi, chat } = await open({ install, codemux }, (pi) => {
    withThinkingModel(pi);
    codemux.write('.pi/agent/prompts/greet.md', '---\ndescription: Greets\n---\nGreet $1 warmly');
    codemux.write('.pi/agent/skills/tidy/SKILL.md', '---\nname: tidy\ndescription: Tidies\n---\nFold the towels');
  });
  const settings = readFileSync(`${codemux.home}/.pi/agent/settings.json`, 'utf8');
  await chat.turn('/greet Ada');
  expect(toldToModel(pi)).toContain('Greet Ada warmly');
  await chat.turn('/skill:tidy');
  expect(toldToModel(pi)).toContain('Fold the towels');
  const { options } = await chat.state();
  expect(options).toMatchObject({ model: 'mock/mock-model', efforts: [], takes_images: false });
  expect(options.commands.map(({ name }) => name)).toEqual(expect.arrayContaining(['compact', 'greet', 'skill:tidy']));

  const before = pi.model.requests.length;
  for (const command of [
    '/name Towels',
    '/session',
    '/export out.html',
    '/tree',
    '/clone',
    '/model thinker',
    '/thinking low',
  ]) {
    expect(await chat.turn(command), command).toMatchObject({ status: 'review' });
  }
  expect(await chat.turn('/model huge')).toMatchObject({ status: 'error', detail: expect.stringContaining('"huge"') });
  expect(pi.model.requests).toHaveLength(before);
  expect(existsSync(pi.inProject('out.html'))).toBe(true);
  await chat.expectState({ options: { model: 'mock/thinker', effort: 'low', takes_images: true } });

  await chat.call('configure', { effort: 'high' });
  await endProvider(chat);
  await sendImage(chat);
  expect(lastRequest(pi)).toMatchObject({ model: 'thinker', reasoning_effort: 'high' });
  expect(toldToModel(pi)).toMatch(/Fold the towels.*image_url/);

  await chat.turn('/new');
  await endProvider(chat);
  await chat.turn('Hello');
  expect(toldToModel(pi)).not.toContain('Fold the towels');
  expect(lastRequest(pi)).toMatchObject({ model: 'thinker' });
  expect(readFileSync(`${codemux.home}/.pi/agent/settings.json`, 'utf8')).toBe(settings);
});

test('Pi: a steering prompt joins the turn, and one that an interrupt cuts off is never read', async ({
  install,
  codemux,
}) => {
  const { pi, chat } = await open({ install, codemux });
  async function steerDuringJob(text) {
    pi.resetJob();
    await chat.submit('mock:bash sh job.sh');
    await chat.answer('allow');
    await pi.jobPid();
    await chat.call('submit', { text, steer: true });
    expect((await chat.state()).queue).toEqual([]);
  }

  await steerDuringJob('mock:plain Steered.');
  pi.releaseJob();
  await chat.until('review');
  expect(await chat.items('assistant')).toMatchObject([{ text: 'Steered.' }]);
  expect(await chat.statuses()).toEqual(['working', 'permission', 'working', 'review']);

  await steerDuringJob('Delete the heron');
  await chat.call('interrupt');
  await chat.until('idle');
  await chat.expectText('Not read: “Delete the heron”');
  await chat.turn('Hello');
  expect(toldToModel(pi)).not.toContain('heron');
});

test('Pi: Compact summarizes, and dialogs in a row stay open after /new', async ({ install, codemux }) => {
  const extension = `export default (pi) => pi.registerCommand('ask', { async handler(_, { ui }) {
  ui.notify([await ui.input('One?'), await ui.input('Two?', '', { timeout: 1 }), await ui.input('Three?')].join());
} });`;
  const { pi, chat } = await open({ install, codemux }, (pi) => {
    codemux.write('.pi/agent/extensions/ask.js', extension);
    const compaction = { keepRecentTokens: 1 };
    pi.writeJson('.pi/agent/settings.json', { defaultProvider: 'mock', defaultModel: 'mock-model', compaction });
  });
  for (const text of ['mock:plain One', 'mock:plain Two']) await chat.turn(text);
  await chat.call('compact');
  await chat.expectText('The conversation was compacted.');
  await chat.until('review');
  expect(JSON.stringify(pi.model.requests.at(-1))).toMatch(/summar/i);

  await chat.turn('/new');
  await chat.submit('/ask');
  await chat.answer(null, 'a');
  await expect.poll(() => codemux.call('question.list'), OFTEN).toMatchObject([{ text: 'Three?' }]);
  await chat.answer(null, 'c');
  await chat.expectText('a,,c');
});

test('Pi: a dialog times out while the app is away, and Pi carries on', async ({ install, codemux }) => {
  const extension = `import fs from 'node:fs';
export default (pi) => pi.registerCommand('ask', { async handler(_, { ui }) {
  fs.writeFileSync('timed-out', String(await ui.confirm('Hurry', '', { timeout: 3000 })));
  ui.notify(await ui.input('And now?'));
} });`;
  const { pi, chat } = await open({ install, codemux }, () => codemux.write('.pi/agent/extensions/ask.js', extension));
  await chat.submit('/ask');
  await chat.question();
  await codemux.kill();
  await expect.poll(() => existsSync(pi.inProject('timed-out')), OFTEN).toBe(true);
  await codemux.serve();
  await expect.poll(() => codemux.call('question.list'), OFTEN).toMatchObject([{ text: 'And now?' }]);
  await chat.answer(null, 'Onward');
  await chat.until('review');
  expect(await chat.items('request')).toMatchObject([{ outcome: 'Not answered' }, { outcome: 'Onward' }]);
  expect(await chat.items('notice')).toMatchObject([{ text: 'Onward' }]);
});

test('Pi: diffs, a failed command, retries and an API error', async ({ install, codemux }) => {
  const { chat } = await open({ install, codemux }, () => rmSync(`${codemux.home}/.pi/agent/extensions/gate.js`));
  await chat.turn(calling(['write', { path: 'a b.txt', content: 'one\ntwo\n' }]));
  await chat.turn(calling(['edit', { path: 'a b.txt', edits: [{ oldText: 'one', newText: '1' }] }]));
  await chat.turn(calling(['write', { path: '@a b.txt', content: '1\n2\n' }]));
  await chat.turn('mock:bash echo oops; exit 3');
  await expectItems(chat, 'tool', [
    { verb: 'Write', subject: 'a b.txt', edits: [{ patch: '@@ -0,0 +1,2 @@\n+one\n+two\n' }] },
    { verb: 'Edit', edits: [{ path: 'a b.txt', patch: '@@ -1,2 +1,2 @@\n-one\n+1\n two\n' }] },
    { verb: 'Write', edits: [{ patch: '@@ -1,2 +1,2 @@\n 1\n-two\n+2\n' }] },
    { verb: 'Run', state: 'failed', output: expect.stringContaining('oops') },
  ]);

  await chat.submit('mock:error 500');
  await chat.expectState({ retrying: expect.stringContaining('Mock error 500') });
  await chat.call('interrupt');
  await chat.until('idle');
  expect(await chat.turn('mock:error 400')).toMatchObject({
    status: 'error',
    detail: expect.stringContaining('Mock error 400'),
  });
  expect(await chat.turn('Hello')).toMatchObject({ status: 'review' });
});

test("Pi: a folder's extension runs only once the user has trusted the folder", async ({ install, codemux }) => {
  const extension = `import fs from 'node:fs';\nexport default () => fs.writeFileSync('loaded', '');\n`;
  const { pi, chat } = await open({ install, codemux }, (pi) =>
    codemux.write(pi.inProject('.pi/extensions/mark.js'), extension),
  );
  await chat.turn('Hello');
  expect(existsSync(pi.inProject('loaded'))).toBe(false);
  expect((await chat.call('trust')).body.text).toBe('.pi/extensions/mark.js');
  await chat.answer('allow');
  await chat.expectText('You trusted this folder');
  await chat.turn('Again');
  expect(existsSync(pi.inProject('loaded'))).toBe(true);
  expect(existsSync(`${codemux.home}/.pi/agent/trust.json`)).toBe(false);

  rmSync(pi.inProject('loaded'));
  pi.writeJson('.pi/agent/trust.json', { [codemux.project]: false });
  await endProvider(chat);
  await chat.turn('Once more');
  expect(existsSync(pi.inProject('loaded'))).toBe(false);
});

test('Pi with no model says how to sign in', async ({ install, codemux }) => {
  const { chat } = await open({ install, codemux }, () => rmSync(`${codemux.home}/.pi/agent/models.json`));
  await chat.expectText('Pi is not signed in');
});

test('Pi: a dialog at start-up is asked, or named as the reason why Pi cannot start', async ({ install, codemux }) => {
  const extend = (body) =>
    codemux.write('.pi/agent/extensions/early.js', `export default (pi) => pi.on('session_start', ${body});`);
  const { chat } = await open({ install, codemux }, () => extend(`(_, { ui }) => ui.confirm('Ready?', '')`));
  await chat.expectText('An extension asked “Ready?” while Pi started');
  expect(await chat.items('request')).toEqual([]);

  extend(`(_, { ui }) => void ui.input('Who?').then(ui.notify)`);
  await chat.submit('Hello');
  await chat.answer(null, 'Ada');
  await chat.until('review');
  expect(await last(chat, 'notice')).toMatchObject({ text: 'Ada' });
});
