// The waiting hook, run by a puppet, where a real agent could not be made to give the case on cue.
import { expect, test } from './harness';
import { puppet } from './harness/puppet';

async function setUp(codemux) {
  await codemux.serve();
  await codemux.call('integration.install', { agent: 'claude', ask: true });
  const agent = await puppet(codemux);
  await agent.prompt();
  return {
    agent,
    run: (command, fields) => agent.decision('Bash', { command }, fields),
    async pending(count) {
      await expect.poll(() => codemux.call('question.list'), { intervals: [25] }).toHaveLength(count);
      return codemux.call('question.list');
    },
  };
}

const behaviorIn = async (printed) => JSON.parse(await printed).hookSpecificOutput.decision.behavior;

test('each request has one card, one answer wins, and whatever ends the request releases its hook', async ({
  codemux,
}) => {
  const { agent, run, pending } = await setUp(codemux);
  const answer = (id, choice) => codemux.call('question.answer', { question_id: id, choices: [choice] });
  // With hooks in both scopes, an agent may run two for one request.
  const twins = [run('make'), run('make')];
  expect(await Promise.race(twins)).toBe('');
  const [{ id }] = await pending(1);
  const race = await Promise.allSettled([answer(id, 'deny'), answer(id, 'allow')]);
  expect(race.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  const printed = (await Promise.all(twins)).join('');
  expect(await behaviorIn(printed)).toBe(race[0].status === 'fulfilled' ? 'deny' : 'allow');
  expect(await codemux.status(agent.pane)).toBe('working');

  await agent.hook('PostToolUse', { tool_name: 'Bash', tool_input: { command: 'make' } });
  const [again, other] = [run('make'), run('make test')];
  await pending(2);
  await expect(answer(id, 'allow')).rejects.toThrow('already answered');
  await agent.hook('PostToolUse', { tool_name: 'Bash', tool_input: { command: 'make' } });
  expect(await again).toBe('');
  expect(await pending(1)).toMatchObject([{ text: 'Run: make test' }]);
  await agent.hook('Stop');
  expect(await other).toBe('');
  await pending(0);
});

test('a late report of the next dialog does not withdraw that one', async ({ codemux }) => {
  const { agent, pending } = await setUp(codemux);
  const folder = '/a/folder/whose/name/fills/what/is/compared';
  await agent.report('blocked', `approve Read: ${folder}/b`);
  const read = (name) => agent.decision('Read', { file_path: `${folder}/${name}` });
  const a = read('a');
  await pending(1);
  const [b, c] = [read('b'), read('c')];
  await pending(3);
  await agent.report('blocked', `approve Read: ${folder}/c`);
  expect(await b).toBe('');
  await agent.hook('PostToolUse', { tool_name: 'Read', tool_input: { file_path: `${folder}/c` } });
  expect(await c).toBe('');
  await agent.report('blocked', `approve Read: ${folder}/a`);
  await agent.hook('Notification');
  expect(await pending(1)).toMatchObject([{ text: `Read: ${folder}/a` }]);
  await agent.report('working');
  expect(await a).toBe('');
});

test("what cannot be shown whole is observed and not held, and nor is another's request", async ({ codemux }) => {
  const { agent, run } = await setUp(codemux);
  expect(await run('nested', { session_id: 'another' })).toBe('');
  expect(await run('behind', { agent_id: 'a1' })).toBe('');
  await agent.hook('PostToolBatch', { agent_id: 'a1' });
  for (const size of [300_000, 1_100_000]) {
    expect(await run(`echo ${size} ${'x'.repeat(size)}`)).toBe('');
    const shown = { status: 'permission', detail: expect.stringContaining(`echo ${size}`) };
    await expect.poll(() => codemux.call('status.get', { target: agent.pane })).toMatchObject(shown);
    await agent.hook('PostToolBatch');
  }
  expect(await agent.decision('Write', { file_path: codemux.project, content: '' })).toBe('');
  expect(await codemux.call('inbox.list')).toEqual([]);
});
