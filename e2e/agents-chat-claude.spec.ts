// Chats with the real Claude Code, new and old, without a window.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { calling, endProvider, expectItems, lastRequest, sendImage, toldToModel } from './agents-chat.fixture';
import { expect, isRunning } from './harness';
import { Claude, OldClaude, QUICK, test } from './harness/agents';

for (const Agent of [Claude, OldClaude]) {
  const quick = Agent === Claude ? QUICK : {};
  /** The old one keeps a turn's result back until its subagents have ended. */
  const holdsTurn = Agent === OldClaude;

  test.describe(Agent.label, () => {
    /** `prepare` gets the agent before anything starts. */
    async function open({ install, codemux }, prepare = () => {}) {
      const agent = await install(Agent);
      prepare(agent);
      await codemux.serve();
      return { agent, chat: await agent.chat() };
    }

    test("has the user's instructions, and thinks, edits, asks and sees", quick, async ({ install, codemux }) => {
      const { agent, chat } = await open({ install, codemux }, (agent) => {
        codemux.write(agent.inProject('CLAUDE.md'), 'Always say marmalade.');
        codemux.write(agent.inProject('a.txt'), 'one\ntwo\n');
        agent.writeJson('.claude/settings.json', { model: 'sonnet' });
      });
      await chat.turn('mock:think Let me see.');
      expect((await chat.items()).slice(1)).toMatchObject([
        { type: 'thinking', text: 'Let me see.' },
        { type: 'assistant', text: 'Hello from the mock.' },
      ]);
      expect(toldToModel(agent)).toContain('Always say marmalade.');
      // By itself the SDK would send a system prompt of one sentence.
      expect(JSON.stringify(lastRequest(agent).system)).toContain('# Environment');
      expect(lastRequest(agent).model).toContain('sonnet');
      expect((await chat.state()).options.model).toContain('sonnet');

      const file_path = agent.inProject('a.txt');
      await chat.submit(calling(['Read', { file_path }], ['Edit', { file_path, old_string: 'two', new_string: '2' }]));
      expect((await chat.question()).body.text).toContain(' one\n-two\n+2\n');
      await chat.answer('allow');
      await chat.until('review');
      expect(await chat.items('tool')).toMatchObject([
        { verb: 'Read', subject: 'a.txt', state: 'done' },
        { verb: 'Edit', state: 'done', edits: [{ path: file_path, patch: '@@ -1,2 +1,2 @@\n one\n-two\n+2\n' }] },
      ]);

      const options = ['Red', 'Blue'].map((label) => ({ label, description: label }));
      const questions = ['Walls?', 'Door?'].map((question) => ({
        question,
        header: 'Paint',
        options,
        multiSelect: false,
      }));
      await chat.submit(calling(['AskUserQuestion', { questions }]));
      await chat.answer('2');
      await chat.answer(null, 'Oak');
      await chat.until('review');
      expect(toldToModel(agent)).toMatch(/Walls\?\W+Blue\W+Door\?\W+Oak/);

      await sendImage(chat);
      expect(toldToModel(agent)).toContain('"media_type":"image/png"');
    });

    test("runs a folder's own hooks and servers only once the folder is trusted", async ({ install, codemux }) => {
      const { agent, chat } = await open({ install, codemux }, (agent) => {
        const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: 'touch hook-ran' }] }] };
        agent.writeJson(agent.inProject('.claude/settings.json'), { hooks });
        const mcpServers = { own: { command: 'touch', args: ['server-ran'] } };
        agent.writeJson(agent.inProject('.mcp.json'), { mcpServers });
        agent.trusted = {};
        agent.trust(codemux.folder('elsewhere'));
      });
      const ran = () => ['hook-ran', 'server-ran'].filter((name) => existsSync(agent.inProject(name)));
      await chat.turn('mock:plain');
      expect(await chat.items('notice')).toMatchObject([{ text: expect.stringContaining('not trusted this folder') }]);
      expect(ran()).toEqual([]);

      await endProvider(chat);
      agent.trust(codemux.project);
      await chat.turn('mock:plain');
      await expect.poll(ran).toEqual(['hook-ran', 'server-ran']);
    });

    for (const shipsSettings of [false, true]) {
      const folder = shipsSettings ? 'an untrusted folder with settings' : 'an untrusted folder';
      test(`Always in ${folder} still applies in the next chat`, async ({ install, codemux }) => {
        const { agent, chat } = await open({ install, codemux }, (agent) => {
          codemux.write(agent.inProject('CLAUDE.md'), 'Always say marmalade.');
          if (shipsSettings) agent.writeJson(agent.inProject('.claude/settings.json'), {});
          agent.trusted = {};
          agent.trust(codemux.folder('elsewhere'));
          agent.releaseJob();
        });
        const prompt = "mock:bash bash job.sh '(a, b)'";
        await chat.submit(prompt);
        await chat.answer('always');
        await chat.until('review');

        const next = await agent.chat();
        expect(await next.turn(prompt)).toMatchObject({ status: 'review' });
        expect(await next.items('tool')).toMatchObject([{ state: 'done' }]);
        expect(toldToModel(agent).includes('Always say marmalade.')).toBe(!shipsSettings);
        expect((await next.state()).can_trust).toBe(shipsSettings);
      });
    }

    test('a folder can be trusted from the chat, which shows what that would run', async ({ install, codemux }) => {
      const { agent, chat } = await open({ install, codemux }, (agent) => {
        const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: 'touch hook-ran' }] }] };
        agent.writeJson(agent.inProject('.claude/settings.json'), { hooks });
        codemux.write(agent.inProject('CLAUDE.md'), 'Always say marmalade.');
        agent.trusted = {};
        agent.trust(codemux.folder('elsewhere'));
      });
      await chat.turn('mock:plain Gooseberry.');
      expect((await chat.call('trust')).body.text).toContain('touch hook-ran');
      await chat.answer('deny');
      await chat.turn('mock:plain');
      expect(existsSync(agent.inProject('hook-ran'))).toBe(false);

      await chat.call('trust');
      await chat.answer('allow');
      expect(await chat.turn('mock:plain')).toMatchObject({ status: 'review' });
      expect(existsSync(agent.inProject('hook-ran'))).toBe(true);
      expect(toldToModel(agent)).toContain('Gooseberry');
      expect(toldToModel(agent)).toContain('Always say marmalade.');
      await expect(chat.call('trust')).rejects.toThrow('leaves out none');
    });

    test('remembers Always, and hears why it was denied', async ({ install, codemux }) => {
      const { agent, chat } = await open({ install, codemux }, (agent) => agent.releaseJob());
      await chat.submit('mock:bash bash job.sh');
      await chat.answer('deny', 'Not on a Friday');
      await chat.until('review');
      expect(toldToModel(agent)).toContain('Not on a Friday');
      await chat.submit('mock:bash bash job.sh');
      await chat.answer('always');
      await chat.until('review');
      expect(await chat.turn('mock:bash bash job.sh')).toMatchObject({ status: 'review' });
      expect(await chat.items('tool')).toMatchObject([{ state: 'refused' }, { state: 'done' }, { state: 'done' }]);
      expect(readFileSync(agent.inProject('.claude/settings.local.json'), 'utf8')).toContain('bash job.sh');
    });

    test('changes its model and mode, and leaves plan mode with an approved plan', async ({ install, codemux }) => {
      const { agent, chat } = await open({ install, codemux });
      await chat.call('configure', { model: 'haiku', mode: 'plan' });
      await chat.submit('mock:plan');
      expect((await chat.question()).body).toEqual({ format: 'markdown', text: '# Plan\n\n1. Add a greeting.\n' });
      await chat.answer('always');
      await chat.until('review');
      expect(lastRequest(agent).model).toContain('haiku');
      await chat.expectState({ options: { model: 'haiku', mode: 'acceptEdits' } });
    });

    test('keeps its tasks over a resume, until /clear', async ({ install, codemux }) => {
      const { chat } = await open({ install, codemux }, () => {
        codemux.env.CLAUDE_CODE_ENABLE_TODO_TOOLS = '1';
      });
      await chat.turn(calling(...['Dig', 'Sow'].map((subject) => ['TaskCreate', { subject, description: subject }])));
      await endProvider(chat);
      await chat.turn(calling(['TaskUpdate', { taskId: '1', status: 'in_progress' }]));
      expect((await chat.state()).todos).toEqual([
        { id: '1', text: 'Dig', state: 'active' },
        { id: '2', text: 'Sow', state: 'pending' },
      ]);
      expect(await chat.items('tool')).toEqual([]);
      expect(await codemux.text(chat.pane)).not.toContain('new session');
      if (Agent === OldClaude) return;
      await chat.turn('/clear');
      await chat.expectText('began a new session');
      expect((await chat.state()).todos).toEqual([]);
    });

    test('a background subagent asks, holds the turn, and finishes once', quick, async ({ install, codemux }) => {
      const { agent, chat } = await open({ install, codemux }, (agent) => {
        // The old one refuses whatever such a subagent would have to ask.
        if (Agent === OldClaude) agent.writeJson('.claude/settings.json', { permissions: { allow: ['Bash'] } });
      });
      await chat.submit('mock:bgagent mock:bash bash job.sh');
      await chat.expectState({ busy: holdsTurn, subagents: [{ description: 'Look around' }] });
      await expectItems(chat, 'assistant', [{ text: 'Done.' }]);
      if (Agent === Claude) await chat.answer('allow');
      await agent.jobPid();
      expect(await codemux.status(chat.pane)).toBe('working');
      agent.releaseJob();
      await chat.until('review');
      expect(await chat.state()).toMatchObject({ busy: false, subagents: [] });
      expect(await chat.items('assistant')).toHaveLength(2);
      expect(await chat.items('tool')).toMatchObject([{ verb: 'Agent', state: 'done' }]);
      expect((await chat.statuses()).filter((status) => status === 'review')).toHaveLength(1);
    });

    test('an interrupt ends a background subagent', async ({ install, codemux }) => {
      const { agent, chat } = await open({ install, codemux });
      await chat.submit('mock:bgagent mock:slow 120');
      await chat.expectState({ busy: holdsTurn, subagents: [{}] });
      await expect.poll(() => agent.model.slowReplies).toBe(1);
      const pid = await chat.pid();
      await chat.call('interrupt');
      await expect.poll(() => agent.model.slowReplies).toBe(0);
      await chat.expectState({ busy: false, subagents: [] });
      expect(await chat.turn('mock:plain Again.')).toMatchObject({ status: 'review', detail: 'Again.' });
      expect(await chat.statuses()).toEqual(['working', 'idle', 'working', 'review']);
      expect(await chat.pid()).toBe(pid);
    });

    test("an interrupt on a prompt's heels ends its turn", async ({ install, codemux }) => {
      const { chat } = await open({ install, codemux });
      const pid = await chat.pid();
      await Promise.all([chat.submit('mock:slow 120').then(() => chat.call('interrupt')), chat.until('idle')]);
      await chat.expectState({ busy: false });
      expect(await chat.turn('mock:plain Again.')).toMatchObject({ status: 'review', detail: 'Again.' });
      expect(await chat.pid()).toBe(pid);
    });

    test('a slow command is work, and one in the background is watched', async ({ install, codemux }) => {
      const { agent, chat } = await open({ install, codemux }, (agent) => {
        agent.writeJson('.claude/settings.json', { permissions: { allow: ['Bash'] } });
      });
      await chat.turn('mock:agent mock:bash sleep 4');
      await chat.turn('mock:bash sleep 4');
      expect(await chat.statuses()).toEqual(['working', 'review', 'working', 'review']);

      expect(await chat.turn('mock:bg bash job.sh; echo All built')).toMatchObject({ status: 'monitoring' });
      expect((await chat.state()).subagents).toEqual([]);
      agent.releaseJob();
      await expectItems(chat, 'assistant', [{}, {}, {}, {}]);
      await chat.until('review');
      expect((await chat.items('tool')).at(-1)).toMatchObject({
        state: 'done',
        output: expect.stringContaining('All built\n'),
      });

      agent.resetJob();
      await chat.turn('mock:bg bash job.sh');
      const job = await agent.jobPid();
      await codemux.call('monitor.stop_all', { target: chat.pane });
      await expect.poll(() => isRunning(job)).toBe(false);
      await expectItems(chat, 'tool', [{}, {}, {}, { state: 'stopped' }]);
    });

    test('begins anew when its session is gone', async ({ install, codemux }) => {
      const { agent, chat } = await open({ install, codemux });
      await chat.turn('mock:plain Gooseberry.');
      await endProvider(chat);
      rmSync(path.join(codemux.home, '.claude/projects'), { recursive: true });
      expect(await chat.turn('mock:plain Again.')).toMatchObject({ status: 'review', detail: 'Again.' });
      expect(toldToModel(agent)).not.toContain('Gooseberry');
      await chat.expectText('no longer has this session');
    });

    test('says how to sign in, and works once that is done', async ({ install, codemux }) => {
      const env = {};
      const { agent, chat } = await open({ install, codemux }, () => {
        env.ANTHROPIC_API_KEY = codemux.env.ANTHROPIC_API_KEY;
        delete codemux.env.ANTHROPIC_API_KEY;
      });
      expect(await chat.turn('mock:plain')).toMatchObject({
        status: 'error',
        detail: expect.stringContaining('not signed in'),
      });
      agent.writeJson('.claude/settings.json', { env });
      await chat.call('retry');
      await chat.until('review');
    });
  });
}
