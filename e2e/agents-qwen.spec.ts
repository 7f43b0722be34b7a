// What the real Qwen Code does beyond the table of scenarios.
import { existsSync } from 'node:fs';
import { expect, isRunning } from './harness';
import { Qwen, test } from './harness/agents';
import { OFTEN } from './harness/agents/agent';

test.describe.configure({ mode: 'parallel' });

test('Qwen Code: a first prompt, usage, answering, background work and a draft', async ({ install, codemux }) => {
  const agent = await install(Qwen);
  await agent.turnAnsweringOn();
  await codemux.serve();
  const pane = await agent.start({ command: `${agent.command} '--prompt-interactive=mock:plain First.'` });
  await agent.expectShown(pane, 'review', 'First.');
  await expect
    .poll(async () => (await agent.entry(pane)).usage, OFTEN)
    .toMatchObject({ context_tokens: 20, context_window: 200_000, input_tokens: 20, output_tokens: 5 });

  await test.step('a denial and an approval from Codemux', async () => {
    for (const choice of ['deny', 'allow']) {
      await agent.send(pane, agent.guarded(`touch ${choice}`));
      const { id, body } = await agent.question(`Run: touch ${choice}`);
      expect(body).toEqual({ format: 'command', text: `touch ${choice}` });
      await codemux.until(pane, 'permission');
      await codemux.call('question.answer', { question_id: id, choices: [choice] });
      await codemux.until(pane, 'review');
      expect(existsSync(agent.inProject(choice))).toBe(choice === 'allow');
    }
  });

  async function allow(prompt, words) {
    await agent.send(pane, prompt);
    await codemux.call('question.answer', { question_id: (await agent.question(words)).id, choices: ['allow'] });
  }

  await test.step('a suggestion is no draft, also while the terminal has no focus', async () => {
    await codemux.expectText(pane, /^> Hello from the mock/m);
    await codemux.call('terminal.input', { pane_id: pane, data: '\x1b[O' });
    await agent.turn(pane);
    await agent.turn(pane);
    await codemux.call('terminal.input', { pane_id: pane, data: '\x1b[I' });
  });

  await test.step('a background subagent keeps the turn open, and the work finishes once', async () => {
    const story = await agent.follow(pane);
    await allow('mock:bgagent mock:slow 4', 'Use: agent');
    await codemux.until(pane, 'review');
    expect(agent.model.slowReplies).toBe(0);
    expect(await story()).toEqual({
      statuses: ['working', 'permission', 'working', 'review'],
      alerts: ['needs_you', 'finished'],
    });
  });

  await test.step('a monitor gives Monitoring while its command runs', async () => {
    await allow(
      `mock:tools ${JSON.stringify([['monitor', { command: 'sh job.sh', description: 'the log' }]])}`,
      'sh job.sh',
    );
    await agent.expectShown(pane, 'monitoring', 'the log');
    agent.releaseJob();
    // Qwen begins a turn of its own when the monitor ends.
    await agent.expectShown(pane, 'review', 'Hello from the mock.');
    agent.resetJob();
  });

  await test.step('a background command gives Monitoring until Stop ends it', async () => {
    await allow('mock:bg bash job.sh', 'bash job.sh');
    const job = await agent.jobPid();
    await codemux.until(pane, 'monitoring');
    await codemux.call('monitor.stop_all', { target: pane });
    await expect.poll(() => isRunning(job), OFTEN).toBe(false);
  });

  await test.step('a draft with the cursor at its start is not taken for a suggestion', async () => {
    await agent.press(pane, ...'half', 'C-a');
    await codemux.expectText(pane, '> half');
    await expect(agent.send(pane, 'more')).rejects.toThrow('holds a draft ("half")');
  });
});

test('Qwen Code in a chat: a turn, an approval, a question, an interrupt and a job', async ({ install, codemux }) => {
  const agent = await install(Qwen);
  await codemux.serve();
  const chat = await agent.chat();
  expect(await chat.turn('mock:plain All is well.')).toMatchObject({ status: 'review', detail: 'All is well.' });
  await expect
    .poll(async () => (await agent.entry(chat.pane)).usage, OFTEN)
    .toMatchObject({ context_tokens: 20, output_tokens: 5 });

  await chat.submit('mock:bash touch made');
  const { text, choices } = await chat.question();
  expect(text).toBe('Run: touch made');
  expect(choices.map(({ detail }) => detail)).toContain('touch *, now and in later sessions, in this project');
  await chat.answer('allow');
  await chat.until('review');
  expect(existsSync(agent.inProject('made'))).toBe(true);

  await chat.submit('mock:ask');
  expect(await chat.question()).toMatchObject({ kind: 'choice', text: 'Which colour?' });
  await chat.answer('2');
  await chat.until('review');
  expect(JSON.stringify(agent.model.requests)).toContain('**Colour**: Blue');

  await agent.beginLongTurn(chat.pane);
  await chat.call('interrupt');
  await chat.until('idle');
  await expect.poll(() => agent.model.slowReplies, OFTEN).toBe(0);

  await chat.submit('mock:bg bash job.sh');
  await chat.answer('allow');
  await chat.until('monitoring');
  agent.releaseJob();
  // Qwen begins a turn of its own when the job ends.
  await agent.expectShown(chat.pane, 'review', 'Hello from the mock.');
});
